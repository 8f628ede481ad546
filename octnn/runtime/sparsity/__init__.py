"""Octave's sparse matrices, as `csc_array`: what is done to them without making them full."""

"""A script runs in real Octave, with Python in the place of some of its functions."""

"""Translating Octave to NumPy. It runs nothing."""

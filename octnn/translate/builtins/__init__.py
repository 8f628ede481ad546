"""Octave's operators and builtins: each one's result type, and its plain NumPy where that is exact."""

"""Finding, installing and calling real Octave."""

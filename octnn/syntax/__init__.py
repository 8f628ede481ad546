"""Reading Octave source."""

"""Octave's own two formats: the text that `save` writes by default, and `-binary`."""

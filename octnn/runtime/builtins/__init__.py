"""Octave's builtin functions, by topic. Importing a module enters its functions in the registry."""

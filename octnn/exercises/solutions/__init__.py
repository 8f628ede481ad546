"""The Python solutions, one module a folder of exercises. They are also the reference for every check."""

"""Finding the examples and their labels in a data file."""

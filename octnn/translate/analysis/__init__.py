"""What can be told of a routine without types."""

"""What is known of a value before the program runs, and how the port holds it."""

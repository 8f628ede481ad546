"""The one comparison engine: inputs -> both sides run -> differences -> diagnosis -> report."""

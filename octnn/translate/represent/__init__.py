"""How a port holds its values: conversions between forms, copies, and loop counters."""

"""Where and why a port differs, and which edit mends it."""

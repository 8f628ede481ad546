"""From parsed files to routines whose statements show every variable that they read or set."""

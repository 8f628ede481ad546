"""`fminunc`, `fmincg` and their options, for any function."""

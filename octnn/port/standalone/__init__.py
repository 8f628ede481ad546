"""Ports that run without octnn: the helpers that they reach are copied from its source."""

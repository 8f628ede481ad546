"""From the typed tree to the text of a Python module."""

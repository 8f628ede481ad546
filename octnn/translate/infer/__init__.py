"""Type inference over the whole call graph. It gives each routine a typed tree, and makes no text."""

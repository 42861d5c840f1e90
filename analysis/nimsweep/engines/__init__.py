"""What computes the rows of a measure: a fast path for each built-in game, and `rules/` for any other."""

"""One position, solved and explained, for `solve` and `graph`. Nothing heavy is imported unless a position needs it."""

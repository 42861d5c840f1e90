"""Single positions: solved, explained and drawn. Nothing heavy is imported unless a position needs it."""

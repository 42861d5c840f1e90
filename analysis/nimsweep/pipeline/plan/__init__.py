"""Which jobs a study has (planner.py), which of them are due (due.py), and how large a shard is (sizing.py)."""

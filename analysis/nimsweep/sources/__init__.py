"""What a sweep runs over: the forms of `sets:`, `fixed:`, `positions:` and `codes:`, which `forms` lists.

A source numbers its sets. These numbers are their ranks, and a shard computes a range of them.
"""

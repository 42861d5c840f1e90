"""Limits, set above real use. docs/study.md states them, and a test keeps it true."""

MOVE = 10**7  # also the largest square in a sweep
SET_SIZE = 10**6
LISTED = 10**7  # numbers in a list of sets
SAMPLED_SIZE = 1_000
MAX_HEAPS = 10**15
TERMS = 10**5
EXPRESSION_LENGTH = 2_000
EXPRESSION_DEPTH = 60
STUDY_BYTES = 10**7
STUDY_ITEMS = 10**6  # with every alias written out
STUDY_DEPTH = 30
FILE_BYTES = 2 * 10**8
GRID = 10**10
ROWS = 2 * 10**8  # in a table without `keep`
KEPT_ROWS = 5 * 10**6
UNPROVED_ROWS = 1_000  # that `keep` retains, for each rule and play
TABLE_ROWS = 10_000  # in a LaTeX table
NAME_BYTES = 80
SWEEPS = 500
SHARDS = 10_000
SHARD_DAYS = 30
DIGITS = 1_000  # of any number typed

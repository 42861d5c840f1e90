"""The games: their rules and formulas, their kinds, and the plain mex solver that every kernel is tested against.

All is pure Python, and nothing here imports numpy.
"""

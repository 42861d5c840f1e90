"""Periods and densities of subtraction games, and the choice of a kernel for each set."""

"""Periods and densities of octal games."""

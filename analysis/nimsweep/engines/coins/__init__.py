"""Periods, densities and values of Welter's game and the silver dollar."""

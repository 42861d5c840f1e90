"""Figures. `drawing` picks the file for each kind, and `canvas` has the look that they share."""

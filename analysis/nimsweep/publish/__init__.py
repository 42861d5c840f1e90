"""Figures, LaTeX, fits and the report, made from merged tables only. No game is named here."""

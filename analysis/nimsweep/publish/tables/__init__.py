"""Printed tables: what they list, their headings, and their LaTeX."""

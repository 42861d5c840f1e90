"""How the results of each measure are worded, tabulated and drawn. Nothing here changes a row.

There is a file for each measure, with a subclass of `Presentation` that games/kinds.py pairs with it. It only describes
its tables and figures, in the records of `table_specs` and `figure_specs`; publish/ makes them.
"""

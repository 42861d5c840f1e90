"""How the results of each measure are worded, tabulated and drawn. Nothing here changes a row."""

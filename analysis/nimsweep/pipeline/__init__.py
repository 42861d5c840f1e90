"""From a checked study to its merged tables. No game is named here.

plan/ lists the jobs, stages/ does them, reduce/ condenses their rows, and store/ reads and writes the results folder.
"""

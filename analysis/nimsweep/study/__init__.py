"""A study file, read and checked: its sweeps, their keys and their columns. Nothing here runs a job.

`reader` reads the YAML, `model` makes the `Study`, and `parsing` makes each `Sweep`, which `validation` checks.
"""

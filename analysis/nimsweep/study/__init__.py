"""The study file: loading and checking."""

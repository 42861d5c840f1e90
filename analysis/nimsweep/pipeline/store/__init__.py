"""The results folder: its paths, its stamps, its lock, and tables as files."""

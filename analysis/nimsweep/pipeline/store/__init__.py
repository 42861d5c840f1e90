"""The results folder: its paths, its stamps and what they hold, its manifest, its lock, and tables as files."""

"""Sentences: what was swept, what was found, and the README of an export."""

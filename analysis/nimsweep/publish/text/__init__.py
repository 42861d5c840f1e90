"""Sentences: what was swept, what was found, and the README of an export.

A caption is written beside its figure or table, in figures/, tables/ or fits/, from the phrases in `wording`.
"""

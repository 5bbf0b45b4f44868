"""Auditing a table: whether a score on it is real."""

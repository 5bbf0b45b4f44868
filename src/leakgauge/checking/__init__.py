"""Checking code for leaks by its behaviour."""

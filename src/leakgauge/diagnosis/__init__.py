"""Audits of a user's table and code."""

"""Figures, terminal tables and HTML."""

"""An audit as words, tables, figures and files."""

"""The public functions: results joined to their display."""

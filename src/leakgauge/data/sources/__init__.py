"""Data sources for the studies. Each is a function from a seed and its settings to a `Sample`."""

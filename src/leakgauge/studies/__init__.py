"""From a config to a grid of cells, and from cells to summaries and a report."""

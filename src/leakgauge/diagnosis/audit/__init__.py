"""The audit of a table: which columns inflate a CV score, and by how much."""

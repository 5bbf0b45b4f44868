"""Studies of private synthesis: each cell generates a table and scores it."""

"""The one setting of LightGBM that an audit changes."""

DEFAULT_LEAF_ROWS = 20


def leaf_rows(rows: int) -> int:
    """The fewest rows in a leaf. Under the default a table of 60 rows grows no tree, and even an ID looks safe."""
    return min(DEFAULT_LEAF_ROWS, rows // 10)

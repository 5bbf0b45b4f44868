"""The one setting of LightGBM that an audit changes."""

from leakgauge.evaluation.learners import DEFAULT_LEAF_ROWS


def leaf_rows(rows: int) -> int:
    """The fewest rows in a leaf. Under the default a table of 60 rows grows no tree, and even an ID looks safe."""
    return min(DEFAULT_LEAF_ROWS, rows // 10)

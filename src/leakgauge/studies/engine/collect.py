"""Joining a study's cell files into its scores."""

import shlex
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from leakgauge.atomic import atomic_path
from leakgauge.errors import InputError


def collect(folders: Sequence[tuple[str, range]], cell_name: str, scores: str, times: str) -> None:
    """Read exactly the planned cells. Times go to a file of their own, so that the scores are reproducible."""
    rows: list[dict[str, Any]] = []
    damaged = []
    for folder, seeds in folders:
        for seed in seeds:
            path = f"{folder}/{cell_name.format(seed=seed)}"
            try:
                (row,) = pq.ParquetFile(path, page_checksum_verification=True).read(use_threads=False).to_pylist()
                rows.append(row)
            except (OSError, ValueError, pa.ArrowException):
                damaged.append(path)
    if damaged:
        raise InputError(f"damaged cell files. Remove them and run again: rm {shlex.join(damaged)}")
    table = pd.DataFrame(rows)
    labels = list(table.columns[: table.columns.get_loc("seed")])
    # The published order of the columns: the seed stands between the condition and the encoder.
    keys = [labels[0], "seed", *labels[1:]] if "encoder" in labels else [*labels, "seed"]
    for path, columns in [(scores, [*keys, *table.columns.drop([*keys, "seconds"])]), (times, [*keys, "seconds"])]:
        with atomic_path(path) as partial:
            table[columns].to_parquet(partial, index=False)

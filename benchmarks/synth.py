"""Time and peak memory of synthesis. `synth_utility.py` measures utility, and `synth_peers.py` MST and AIM."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import Cost, Result, time_call, time_command
from leakgauge import synthesize
from leakgauge.studies.synthesis import default, tabpe
from leakgauge.studies.synthesis.adult import split
from leakgauge.studies.synthesis.embeddings import EMBEDDINGS, FEATURES
from leakgauge.synthesis.tabpe.embedding import embed
from leakgauge.synthesis.tabpe.features import vary_rows
from leakgauge.synthesis.tabpe.voting import Voters

LEAKGAUGE = (sys.executable, "-m", "leakgauge")
COPY = "import pandas; pandas.read_csv('large.csv').to_csv('copy.csv', index=False)"
OFFICIAL = (
    "from leakgauge.studies.synthesis import adult, tabpe; tabpe.generate(adult.split().train, epsilon=1, seed=0)"
)


def run(quick: bool) -> Iterator[Result]:
    train = split().train
    declared = {"rows": 1000, "schema": default.SCHEMA}
    yield Result(
        "`synthesize`, 1,000 rows from Adult (33,334) with a schema",
        _synthesis(train, **declared),
        '`method="tabpe"`',
        _synthesis(train, method="tabpe", **declared),
    )
    for table in (train,) if quick else (train, _enlarged(train, 1_000_000)):
        yield Result(f"`synthesize`, {len(table):,} rows in and out, no schema", _synthesis(table))
    yield Result("the study's `official` Tab-PE, whole process", time_command([sys.executable, "-c", OFFICIAL]))
    yield _voting(train)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train.to_csv(folder / "adult.csv", index=False)
        train.head(3000).to_csv(folder / "small.csv", index=False)
        synth = (*LEAKGAUGE, "synth", "--epsilon", "1", "--target", "income")
        commands = {
            "`leakgauge synth`, 3,000 rows": (*synth, "small.csv", "--out", "made.csv"),
            "`leakgauge synth`, Adult": (*synth, "adult.csv", "--out", "made.csv"),
            "`leakgauge schema`, Adult": (*LEAKGAUGE, "schema", "adult.csv"),
            "`leakgauge evaluate --out`, Adult": (
                *(*LEAKGAUGE, "evaluate", "adult.csv", "made.csv", "--target", "income", "--out", "page"),
            ),
        }
        for case, command in commands.items():
            yield Result(case, time_command(command, cwd=folder))
        for rows in () if quick else (250_000, 1_000_000):
            _enlarged(train, rows).to_csv(folder / "large.csv", index=False)
            yield Result(
                f"`leakgauge synth`, {rows:,} rows in and out",
                time_command((*synth, "large.csv", "--out", "made.csv"), cwd=folder),
                "pandas, only reading and writing the file",
                time_command((sys.executable, "-c", COPY), cwd=folder),
            )


def _synthesis(table: pd.DataFrame, **options: Any) -> Cost:
    return time_call(lambda: synthesize(table, 1, target="income", **options))


def _enlarged(train: pd.DataFrame, rows: int) -> pd.DataFrame:
    table = train.sample(rows, replace=True, random_state=0)
    return table.assign(fnlwgt=table["fnlwgt"] + np.random.default_rng(0).integers(1000, size=rows))


def _voting(train: pd.DataFrame) -> Result:
    rng, rows = np.random.default_rng(0), tabpe.to_matrix(train)
    pool = vary_rows(FEATURES, rows[rng.choice(len(rows), 4000)], 0.1, rng)
    points, pool_points = (embed(EMBEDDINGS["official"], FEATURES, part) for part in (rows, pool))
    voters, halves = Voters(points), (pool_points**2).sum(axis=1) / 2

    def every_distance() -> None:
        for start in range(0, len(points), 512):
            (points[start : start + 512] @ pool_points.T - halves).argmax(axis=1)

    ours = time_call(lambda: voters.votes(pool_points))
    return Result("one Tab-PE vote, 33,334 × 4,000", ours, "float32 blocks of all distances", time_call(every_distance))

"""`check` from the command line and from Python. No tool does its job, so the peer is the loop one would write."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import TargetEncoder

from benchmarks import check_subjects as known
from benchmarks.harness import Result, time_call, time_command
from leakgauge import check
from leakgauge.checking.canaries import PREVALENCE, ROWS

ROOT = Path(__file__).parent.parent
PEER = "a plain loop of LightGBM over as many draws"


def boosted_gap(subject, levels: int, rng: np.random.Generator) -> float:
    """What LightGBM recovers from a subject's features on one draw of the default canary."""
    X = pd.DataFrame({"canary": rng.integers(0, levels, ROWS).astype(str)})
    y = pd.Series(rng.permutation(ROWS) < PREVALENCE * ROWS).astype(int)
    features = np.asarray(getattr(subject, "fit_transform", subject)(X, y), dtype=float).reshape(ROWS, -1)
    model = LGBMClassifier(n_jobs=1, verbose=-1)
    return float(cross_val_score(model, features, y, scoring="roc_auc").mean() - 0.5)


def _plain_loop(subject, result) -> list[float]:
    rng = np.random.default_rng(0)
    draws = [canary.levels for canary in result.canaries for _ in range(canary.repeats)]
    return [boosted_gap(subject, levels, rng) for levels in draws + [result.levels] * result.repeats]


def _command(subject: str, *arguments) -> list:
    return [sys.executable, "-m", "leakgauge", "check", f"benchmarks.check_subjects:{subject}", *arguments]


def _table(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(rows)
    text = {f"text_{levels}": rng.integers(0, levels, rows).astype(str) for levels in (3_000, 300, 30, 3)}
    frame = "v" + pd.DataFrame(text)
    return frame.assign(amount=rng.lognormal(size=rows), y=(rng.random(rows) < 0.2).astype(int))


def run(quick: bool) -> Iterator[Result]:
    for name, case in [
        ("level_mean", "a leaky function"),
        ("counts", "a clean function"),
        ("validate_pipeline", "a clean evaluation"),
    ]:
        cost = time_command(_command(name), ROOT, ok=(0, 1))
        yield Result(f"command, {case}", cost)
    subjects = [("a leaky function", known.level_mean), ("a clean transformer", TargetEncoder())]
    for case, subject in subjects[: 1 if quick else None]:
        result = check(subject)
        ours, peer = time_call(partial(check, subject)), time_call(partial(_plain_loop, subject, result))
        yield Result(f"`check`, {case}", ours, PEER, peer, f"{result.calls} calls of the subject")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1_000,) if quick else (1_000, 30_000, 1_000_000):
            path = Path(folder) / "table.csv"
            _table(rows).to_csv(path, index=False)
            cost = time_command(_command("level_mean", "--data", path, "--target", "y"), ROOT, ok=(1,))
            yield Result(f"command with `--data`, {rows:,} rows by 6 columns", cost)

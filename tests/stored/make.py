"""Write what a user would have stored, with the leakgauge that is installed: `python make.py FOLDER`.

`version_1` was made so at commit 4bd756a. Add a folder with each release that changes a format, and never edit one.
"""

import gzip
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

CONFIG = """\
methods:
  small: {use: "leakgauge.synthesis.study.default:generate", takes: [epsilon], params: {rows: 300}}
  evolved: {use: "leakgauge.synthesis.study.tabpe.generate", takes: [epsilon], params: {rows: 50}}
  sample: {use: "leakgauge.synthesis.study.ceilings:real_sample", params: {epsilon: .inf}}
studies:
  mine: {seeds: 2, base: {rows: 200, levels: 50, smoothing: 0}}
  private: {kind: synthesis, default: false, seeds: 1, runs: {own: {methods: [small, evolved], epsilons: [1]}}}
  ceiling: {kind: synthesis, default: false, seeds: 1, runs: {own: {methods: [sample]}}}
"""


def rows(count, seed):
    """From arithmetic alone, so that no library's random stream decides them."""
    step = np.arange(count) * 7919 + seed * 104_729
    X = pd.DataFrame(
        {
            "shop": [None if value % 11 == 0 else f"Köln {value % (17 + seed)}" for value in step],
            "code": step % (13 + seed),
            "share": step % 4 / 4,
            "flag": step % 3 == 0,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(step % 29, "D"),
        }
    )
    return X, {"binary": step % 5 < 2, "classes": np.array(list("abc"))[step % 7 % 3], "amount": step % 101 / 3}


def fitted_encoders():
    from leakgauge import encoders as e
    from leakgauge.encoders.leave_one_out import LeaveOneOutEncoder
    from leakgauge.encoders.naive import NaiveTargetEncoder

    X, y = rows(120, 0)
    return {
        "target": e.TargetEncoder().fit(X, y["binary"]),
        "target of classes": e.TargetEncoder(groups="code").fit(X, y["classes"]),
        "target in time": e.TargetEncoder(time="day").fit(X, y["amount"], sample_weight=X["share"] + 1),
        "median": e.TargetEncoder(statistic="median").fit(X, y["amount"]),
        "ordered": e.OrderedTargetEncoder(time="day").fit(X, y["binary"]),
        "woe": e.WoeEncoder().fit(X, y["binary"]),
        "embedding": e.EmbeddingEncoder().fit(X, y["amount"]),
        "naive": NaiveTargetEncoder().fit(X, y["binary"]),
        "leave one out": LeaveOneOutEncoder().fit(X, y["binary"]),
        "one-hot": e.OneHotEncoder(min_count=6, sparse_output=False).fit(X),
        "ordinal": e.OrdinalEncoder().fit(X),
        "hashing": e.HashingEncoder(n_features=8, sparse_output=False).fit(X),
        "count": e.CountEncoder().set_output(transform="pandas").fit(X),
        "parts": e.PartsEncoder(pattern=r"(\d)").fit(X[["shop"]]),
    }


def outputs(encoder):
    tables = [X[encoder.feature_names_in_] for X, _ in (rows(120, 0), rows(40, 1))]
    return [np.asarray(encoder.transform(X), dtype=float).tolist() for X in tables]


def main(folder):
    def leakgauge(*arguments):
        return subprocess.run([sys.executable, "-m", "leakgauge", *arguments], cwd=work, check=True, stdout=-1).stdout

    folder.mkdir()
    stored = {name: (pickle.dumps(encoder), outputs(encoder)) for name, encoder in fitted_encoders().items()}
    (folder / "encoders.pickle.gz").write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        leakgauge("init")
        shutil.move(work / "config/config.yaml", folder / "starter.yaml")
        for path in (work / "config/config.yaml", folder / "config.yaml"):
            path.write_text(CONFIG)
        leakgauge("run")
        shutil.copytree(work / "results", folder / "results", ignore=shutil.ignore_patterns("*.png", "*.html", ".lock"))
        rows(3000, 0)[0].to_csv(work / "real.csv", index=False)
        schema = leakgauge("schema", "real.csv").decode()
        declared = schema.replace('"code": {type: , min: , max: ,', '"code": {type: integer, min: 0, max: 9,')
        (folder / "schema.yaml").write_text(
            declared.replace('"day": {type: ,', '"day": {type: date, format: "%Y-%m-%d",')
        )
        leakgauge("synth", "real.csv", "--epsilon=8", "--out=made.csv", f"--schema={folder.absolute()}/schema.yaml")
        shutil.copy(work / "made.csv.ledger.json", folder / "ledger.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

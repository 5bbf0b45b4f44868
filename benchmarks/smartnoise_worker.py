"""Run MST or AIM on a table of codes. This file runs in smartnoise-synth's own environment; see `synth_peers.py`."""

import sys

import pandas as pd
from snsynth import Synthesizer


def main(method: str, source: str, out: str, epsilon: str, delta: str, rows: str, model_mb: str) -> None:
    codes = pd.read_csv(source)
    options = {"max_model_size": float(model_mb)} if method == "aim" else {}
    model = Synthesizer.create(method, epsilon=float(epsilon), delta=float(delta), **options)
    model.fit(codes, categorical_columns=list(codes.columns), preprocessor_eps=0.0)
    for count in rows.split(","):
        model.sample(int(count)).to_csv(f"{out}-{count}.csv", index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])

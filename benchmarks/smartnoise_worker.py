"""Run MST or AIM on a table of codes. This file runs in smartnoise-synth's own environment; see `synth_peers.py`."""

import json
import sys
from functools import partialmethod

import pandas as pd
from mbi import MarkovRandomField
from snsynth import Synthesizer


def main(method: str, source: str, out: str, rows: str, options: str) -> None:
    codes = pd.read_csv(source)
    model = Synthesizer.create(method, **json.loads(options))
    model.fit(codes, categorical_columns=list(codes.columns), preprocessor_eps=0.0)
    draw = MarkovRandomField.synthetic_data
    # The default, "round", deals out each column's values in row order, which ties unrelated columns together.
    for sampler in ("round", "sample"):
        MarkovRandomField.synthetic_data = partialmethod(draw, method=sampler)
        for count in json.loads(rows):
            model.sample(count).to_csv(f"{out}-{sampler}-{count}.csv", index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])

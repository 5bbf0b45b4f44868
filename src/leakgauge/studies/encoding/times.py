"""What each encoder costs. Times vary from run to run, so they stay out of the summary."""

import pandas as pd

from leakgauge.studies import results
from leakgauge.studies.grid import Study


def write_times(study: Study) -> None:
    """A cell's CPU seconds (the encoding and the fits), each encoder tested against the condition's fastest."""
    rows = []
    for condition, cells in results.read(study, "times.parquet").groupby("condition", sort=False):
        seconds = results.by_seed(cells, "encoder", "seconds")
        fastest = seconds.mean().idxmin()
        for encoder, values in seconds.items():
            test = {} if encoder == fastest else results.contrast(values - seconds[fastest])
            names = {"family": "time", "condition": condition, "encoder": encoder}
            rows.append(names | results.estimate("seconds", values) | {"against": fastest} | test)
    table = pd.DataFrame(rows)
    table = table.reindex(columns=table.columns.union(results.TEST_COLUMNS, sort=False))
    results.write(study, "times.csv", results.adjusted(table).drop(columns="family"))

"""Runs in a peer's own environment: from a list of [file, task] to the columns that it flags in each file."""

import json
import os
import sys
import warnings
from contextlib import redirect_stdout

import pandas as pd


def targetleak(table, task):
    from targetleak import analyse

    return [
        finding.column or "(rows)" if "duplicate" in finding.kind else finding.column or "(table)"
        for finding in analyse(table, "y")
        if finding.severity != "info"
    ]


def deepchecks(table, task):
    """Its two checks of one table that need no declared ID or date, with their default conditions."""
    os.environ.update(DISABLE_LATEST_VERSION_CHECK="True", DISABLE_DEEPCHECKS_ANONYMOUS_TELEMETRY="True")
    from deepchecks.tabular import Dataset
    from deepchecks.tabular.checks import DataDuplicates, FeatureLabelCorrelation

    text = [name for name in table.select_dtypes(["object", "bool"]) if name != "y"]
    data = Dataset(table, label="y", label_type=task, cat_features=text)
    powers = FeatureLabelCorrelation().run(data, with_display=False).value
    copies = DataDuplicates().run(data, with_display=False).value
    return [name for name, power in powers.items() if power >= 0.8] + ["(rows)"] * bool(copies > 0.05)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with redirect_stdout(sys.stderr):
        answers = [globals()[sys.argv[1]](pd.read_csv(path), task) for path, task in json.load(sys.stdin)]
    print(json.dumps(answers))

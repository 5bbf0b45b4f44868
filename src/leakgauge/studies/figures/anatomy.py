"""One seed from inside: how small the levels are, and what their encoded value says about the label."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.stats import binomtest

from leakgauge.findings.style import BLUE, GREY, ORANGE
from leakgauge.studies import results
from leakgauge.studies.grid import Study

BANDS = 6


def draw(study: Study) -> Figure:
    levels = results.read(study, "anatomy_levels.csv")
    figure = Figure(figsize=(9.6, 3.8))
    counts, labels = figure.subplots(1, 2)
    sizes = levels["rows"].value_counts()
    counts.bar(sizes.index, sizes, color=GREY)
    counts.xaxis.set_major_locator(MaxNLocator(integer=True))
    counts.set(title="How large the levels are", xlabel="Development rows in the level", ylabel="Levels")
    levels["band"] = np.round(levels["mean"] * (BANDS - 1))
    for prefix, name, colour, marker in [("", "development rows", ORANGE, "o"), ("holdout_", "holdout", BLUE, "s")]:
        points = []
        for _, band in levels.dropna(subset=f"{prefix}rows").groupby("band"):
            weights = band[f"{prefix}rows"]
            test = binomtest(round(weights @ band[f"{prefix}mean"]), int(weights.sum()))
            low, high = test.proportion_ci(method="wilson")
            share = test.statistic
            points.append((np.average(band["mean"], weights=weights), share, max(share - low, 0), max(high - share, 0)))
        value, share, *error = np.transpose(points)
        labels.errorbar(value, share, yerr=error, color=colour, marker=marker, capsize=2.5, label=name)
    labels.set(title="What the value says", xlabel="Naive encoded value", ylabel="Share of rows with label 1")
    labels.legend()
    return figure

"""The closed-form forecast against the measured CV score of noise columns."""

from matplotlib.figure import Figure

from leakgauge.findings.style import GREY
from leakgauge.studies import results
from leakgauge.studies.figures.estimates import add_legend, plot_estimates
from leakgauge.studies.grid import Study


def draw(study: Study) -> Figure:
    table = results.read(study, "forecast.csv").query("is_noise == True")
    learners = list(table["learner"].unique())
    is_regression = table["task"] == "regression"
    figure = Figure(figsize=(9.6, 4.6))
    panels = [("AUC", 0.5, table[~is_regression]), ("R²", 0.0, table[is_regression])]
    for axes, (metric, chance, rows) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.axline((chance, chance), slope=1, color=GREY, linewidth=1)
        for learner, own in rows.groupby("learner", sort=False):
            plot_estimates(axes, own, "cv_score", own["forecast"], learners.index(learner), learner, across=False)
        axes.set(xlabel=f"Forecast CV {metric}", ylabel=f"Measured CV {metric}")
    add_legend(figure)
    return figure

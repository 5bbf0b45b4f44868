"""The lines of code that give the recommended score."""

from leakgauge.data.structure import STRUCTURE_COLUMN
from leakgauge.diagnosis.audit.findings import Findings
from leakgauge.diagnosis.audit.leaves import leaf_rows
from leakgauge.evaluation.learners import DEFAULT_LEAF_ROWS

SCORING = {"binary": "'roc_auc'", "multiclass": "one_vs_rest_auc", "regression": "'r2'"}


def recipe(findings: Findings, path: str | None) -> str:
    """A script that runs as it stands. Without a path it reads a variable `frame`. Users' text goes in by `repr`."""
    setup, request, measurement = findings.setup, findings.setup.request, findings.measurement
    options: dict[str, object] = {
        "task": setup.task,
        "columns": request.columns,
        "group": request.group,
        "time": request.time,
    }
    if measurement is not None and request.time is None:
        options |= {"seed": measurement.seed, "splits": measurement.budget.table_splits}
    arguments = [f"{name}={value!r}" for name, value in options.items() if value is not None]
    learner = "LGBMRegressor" if setup.task == "regression" else "LGBMClassifier"
    leaf = leaf_rows(setup.rows)
    small = "" if leaf == DEFAULT_LEAF_ROWS else f"min_child_samples={leaf}, "
    splitter, encoder = "KFold" if setup.task == "regression" else "StratifiedKFold", ")"
    if request.time is not None:
        splitter, encoder = "TimeSeriesSplit", f", time={STRUCTURE_COLUMN!r})  # from {request.time!r}"
    elif request.group is not None:
        splitter, encoder = "GroupKFold", f", groups={STRUCTURE_COLUMN!r})  # from {request.group!r}"
    lines = [
        f"from lightgbm import {learner}",
        "from sklearn.compose import make_column_transformer",
        "from sklearn.model_selection import cross_val_score",
        "from sklearn.pipeline import make_pipeline",
        f"from leakgauge.diagnosis.audit.replay import {'one_vs_rest_auc, ' * (setup.task == 'multiclass')}replay",
        "from leakgauge.encoders import TargetEncoder",
        "",
        f"# The audit's own rows and splits. In your code, use your frame and {splitter}.",
        *(["# `frame` is the DataFrame that you audited."] if path is None else []),
        f"data = replay({'frame' if path is None else repr(path)}, {request.target!r}, {', '.join(arguments)})",
        f"encoder = TargetEncoder(task={setup.task!r}{encoder}",
        "encode = make_column_transformer((encoder, data.levels), remainder='passthrough')",
        f"model = make_pipeline(encode, {learner}({small}n_jobs=1, verbose=-1))",
        f"scores = cross_val_score(model, data.X, data.y, cv=data.folds, scoring={SCORING[setup.task]})",
        "print(scores.mean())",
    ]
    return "\n".join(lines)

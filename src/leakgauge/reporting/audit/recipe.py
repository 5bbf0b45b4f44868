"""The lines of code that give the recommended score."""

from leakgauge.data.structure import STRUCTURE_COLUMN
from leakgauge.diagnosis.audit.findings import Setup

SCORING = {"binary": "roc_auc", "multiclass": "roc_auc_ovr", "regression": "r2"}


def recipe(setup: Setup, path: str | None) -> str:
    """A script that runs as it stands. Without a path it reads a variable `frame`. Users' text goes in by `repr`."""
    request = setup.request
    learner = "LGBMRegressor" if setup.task == "regression" else "LGBMClassifier"
    reading = [f"{request.target!r}", f"task={setup.task!r}"]
    if request.columns is not None:
        reading.append(f"columns={list(request.columns)!r}")
    splitter = "KFold" if setup.task == "regression" else "StratifiedKFold"
    folds, encoder_option, arranging = "5, shuffle=True, random_state=0", "", []
    groups = ""
    if request.time is not None:
        reading.append(f"ignore={[request.time]!r}")
        splitter, folds, encoder_option = "TimeSeriesSplit", "4", ", time=order"
        group = "" if request.group is None else f"group={request.group!r}, "
        arranging = [
            f"X[order] = read_structure(table, problem, {group}time={request.time!r}).times",
            "X = X.dropna(subset=[order]).sort_values(order)",
            "y = y[X.index]",
        ]
    elif request.group is not None:
        splitter, encoder_option, groups = "GroupKFold", ", groups=order", ", groups=X[order]"
        arranging = [f"X[order] = read_structure(table, problem, group={request.group!r}).groups"]
    lines = [
        f"from lightgbm import {learner}",
        "from sklearn.compose import make_column_transformer",
        f"from sklearn.model_selection import {splitter}, cross_val_score",
        "from sklearn.pipeline import make_pipeline",
        "from leakgauge.data.problem import read_problem",
        *(["from leakgauge.data.structure import read_structure"] if arranging else []),
        "from leakgauge.data.table import read_table",
        "from leakgauge.encoders import TargetEncoder",
        "",
        f"table = read_table({'frame' if path is None else repr(path)})",
        f"problem = read_problem(table, {', '.join(reading)})",
        "X, y, levels = problem.features, problem.rows.y, list(problem.rows.levels)",
        *([f"order = {STRUCTURE_COLUMN!r}", *arranging, "levels.append(order)"] if arranging else []),
        f"encoder = TargetEncoder(task=problem.task{encoder_option})",
        "encode = make_column_transformer((encoder, levels), remainder='passthrough')",
        f"model = make_pipeline(encode, {learner}(verbose=-1))",
        f"folds = {splitter}({folds})",
        f"scores = cross_val_score(model, X, y, cv=folds, scoring={SCORING[setup.task]!r}{groups})",
        "print(scores[-1])  # the latest fold" if request.time is not None else "print(scores.mean())",
    ]
    return "\n".join(lines)

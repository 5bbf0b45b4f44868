"""A script that the user keeps. It imports only public names, and users' text goes in by `repr`."""

from leakgauge.auditing.case import Case
from leakgauge.evaluation.learners import leaf_rows

SCORING = {"binary": "roc_auc", "multiclass": "roc_auc_ovr", "regression": "r2"}


def recipe(case: Case, path: str | None) -> str:
    """Without a path it reads a variable `frame`."""
    options, leaf = case.options, leaf_rows(len(case.table))
    learner = "LGBMRegressor" if case.task == "regression" else "LGBMClassifier"
    splitter = "TimeSeriesSplit" if options.time else "GroupKFold" if options.group else "KFold"
    dates = [name for name in case.numbers if case.table[name].kind == "timestamp"]
    times = [options.time] if options.time else []
    lines = [
        f"from lightgbm import {learner}",
        "from sklearn.compose import make_column_transformer",
        f"from sklearn.model_selection import {splitter}, cross_val_score",
        "from sklearn.pipeline import make_pipeline",
        "from leakgauge import read_table",
        "from leakgauge.encoders import TargetEncoder",
        "",
        f"table = read_table({'frame' if path is None else repr(path)}, target={options.target!r}, times={times!r})",
        *([f"table = table.dropna(subset={times!r}).sort_values({times!r})"] if times else []),
        f"X, y = table[{[*case.levels, *case.numbers]!r}], table[{options.target!r}]",
        *(f"X = X.assign(**{{{name!r}: X[{name!r}].rank()}})" for name in dates),
        f"encode = make_column_transformer((TargetEncoder(), {case.levels!r}), remainder='passthrough')",
        f"model = make_pipeline(encode, {learner}(min_child_samples={leaf}, n_jobs=1, verbose=-1))",
        f"folds = {splitter}({'' if times else 'shuffle=True, random_state=0'})",
        f"groups = {f'table[{options.group!r}].astype(str)' if splitter == 'GroupKFold' else None}",
        f"print(cross_val_score(model, X, y, groups=groups, cv=folds, scoring={SCORING[case.task]!r}).mean())",
    ]
    return "\n".join(lines)

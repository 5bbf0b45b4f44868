"""A script that the user keeps. It imports only public names, and users' text goes in by `repr`."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from leakgauge.auditing.case import LEAST_CLASS_ROWS, Case
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import Scenario
from leakgauge.auditing.sizing import FOLDS, model_settings, pools_folds, stratifies_groups, uses_own_categories
from leakgauge.loading import builds_estimator, load_object

WIDTH = 100
SCORING = {"binary": "roc_auc", "multiclass": "roc_auc_ovr", "regression": "r2"}


def recipe(case: Case, measured: Measurements, path: str | None) -> str:
    """Without a path it reads a variable `frame`. A quick audit's script applies the remedies of its suspects."""
    scenario = measured.honest
    for lead in measured.leads if measured.board is None else ():
        if lead.is_given or lead.unmeasured().severity != "note":
            scenario |= lead.remedy
    own, frame = None, None
    if case.options.model is not None:
        from leakgauge.auditing.model import Model

        model = Model(case) if measured.board is None else measured.board.model
        own, frame = model.own, model.frame
    return _Script(case, scenario, own, None if frame is None else list(frame)).text(path)


class _Script:
    def __init__(self, case: Case, scenario: Scenario, own_model: object, given: list[str] | None) -> None:
        """`given` has the columns for a model that takes the table as it is."""
        self._case, self._scenario, self._given = case, scenario, given
        self._gives_margins = own_model is not None and not hasattr(own_model, "predict_proba")
        self._imports: dict[str, set[str]] = defaultdict(set)
        used = [column for column in case.features if column.name not in scenario.unused]
        self._levels = [column.name for column in used if column.name in case.encoded]
        self._numbers = [column.name for column in used if column.name not in case.encoded]
        self._dates = [] if given else [name for name in self._numbers if case.coded[name].is_date]
        is_irregular = scenario.entity or scenario.timeline or scenario.copies or self._gives_margins
        self._needs_scorer = (
            case.task == "multiclass"
            and not case.options.metric
            and bool(is_irregular or min(case.data.class_rows) < LEAST_CLASS_ROWS or len(case.problem.classes) == 2)
        )
        self._as_codes = case.options.model is None and uses_own_categories(case) and bool(self._levels)

    def text(self, path: str | None) -> str:
        parts = ["\n".join(lines) for lines in (self._table(path), self._columns(), self._model(), self._scores())]
        plain = [f"import {module}" for module, names in sorted(self._imports.items()) if not names]
        named = [
            f"from {module} import {', '.join(sorted(names))}"
            for module, names in sorted(self._imports.items())
            if names
        ]
        return "\n\n".join(["\n".join([*plain, *named]), *parts])

    def _use(self, module: str, name: str) -> str:
        self._imports[module].add(name)
        return name

    def _pandas(self) -> str:
        self._imports["pandas as pd"] = set()
        return "pd"

    def _table(self, path: str | None) -> Iterator[str]:
        case, scenario = self._case, self._scenario
        line = scenario.timeline.columns if scenario.timeline and len(scenario.timeline.columns) == 1 else ()
        options = {
            "target": case.options.target,
            "task": case.options.task,
            "sheet": case.options.sheet,
            "text": [name for name in self._levels if case.table[name].kind == "number"],
            "times": [
                name
                for name in dict.fromkeys([*self._dates, *line])
                if case.coded[name].is_date or not case.table[name].kind.endswith("number")
            ],
        }
        arguments = "".join(f", {name}={value!r}" for name, value in options.items() if value)
        if path is None:
            yield "# `frame` is the DataFrame that you audited."
        yield f"table = {self._use('leakgauge', 'read_table')}({'frame' if path is None else repr(path)}{arguments})"
        if self._needs_scorer:
            counts = f"table[{case.options.target!r}].value_counts()"
            yield f"common = {counts}.loc[lambda rows: rows >= {LEAST_CLASS_ROWS}].index"
        if scenario.copies:
            yield "# Keep the first of each set of copies."
            yield from _listed("compared", scenario.copies.compared)
            yield f"copies = {self._use('leakgauge', 'find_copies')}(table[compared], {case.options.target!r})"
            yield f"table = table[~{self._pandas()}.Index(copies).duplicated()]"

    def _columns(self) -> Iterator[str]:
        case, scenario = self._case, self._scenario
        dropped = [column.name for column in case.features if column.name in scenario.unused]
        if self._given:
            yield from _listed("columns", self._given)
            yield "X = table[columns].copy()"
            unused = {*dropped, *case.left_out}
            if dropped := [name for name in self._given if name in unused]:
                yield "# Your model may name these, so they are made constant. Take them out of it too."
                yield f"for name in {dropped!r}:"
                yield "    X[name] = X[name].dropna().iloc[0]"
        else:
            if dropped:
                yield from (f"# {line}" for line in textwrap.wrap(f"Left out: {', '.join(map(repr, dropped))}", WIDTH))
            yield from _listed("levels", self._levels)
            yield from _listed("numbers", self._numbers)
            yield "X = table[levels + numbers].copy()"
            if not self._levels and not self._numbers:
                yield "X['constant'], numbers = 0, ['constant']  # No feature is left."
            for name in self._dates:
                yield f"X[{name!r}] = (X[{name!r}] - {self._pandas()}.Timestamp('1970-01-01')).dt.total_seconds()"
        target = f"table[{case.options.target!r}]"
        positive = case.problem.target.positive_class if case.task == "binary" else None
        positive = int(positive) if isinstance(positive, float) and positive.is_integer() else positive
        yield f"y = {target}" if positive is None else f"y = {target} == {positive!r}"
        if entity := scenario.entity:
            names = f"table[{entity.column!r}]" + (
                f".astype('string').str.extract({entity.stem!r})[0]" if entity.stem else ""
            )
            yield f"groups = {names}.factorize()[0]"
            if case.table[entity.column].cells.isna().any() or entity.stem:
                yield "# A blank is a group alone."
                yield "groups[groups < 0] = range(len(groups), len(groups) + sum(groups < 0))"

    def _model(self) -> Iterator[str]:
        case, pipeline = self._case, self._use("sklearn.pipeline", "make_pipeline")
        steps = [self._estimator()]
        if not isinstance(case.options.model, str | None):
            yield "# `model` is the estimator that you passed."
        if self._given:
            yield f"pipeline = {pipeline}({steps[0]})"
            return
        if case.options.model is not None:
            imputer = self._use("sklearn.impute", "SimpleImputer")
            scaler = self._use("sklearn.preprocessing", "StandardScaler")
            steps = [f"{imputer}(keep_empty_features=True)", f"{scaler}()", *steps]
        encoded = "levels"
        if self._as_codes:
            encoder = f"{self._use('leakgauge.encoders', 'OrdinalEncoder')}()"
        elif self._scenario.entity and self._levels:
            yield "X['(group)'] = groups  # No row is encoded from its own group."
            encoder, encoded = (
                f"{self._use('leakgauge.encoders', 'TargetEncoder')}(task={case.task!r}, groups='(group)')",
                "[*levels, '(group)']",
            )
        else:
            encoder = f"{self._use('leakgauge.encoders', 'TargetEncoder')}(task={case.task!r})"
        yield f"encoder = {encoder}"
        transformer = self._use("sklearn.compose", "make_column_transformer")
        yield f"prepare = {transformer}((encoder, {encoded}), ('passthrough', numbers))"
        yield f"pipeline = {pipeline}(prepare, {', '.join(steps)})"

    def _estimator(self) -> str:
        model = self._case.options.model
        if model is None:
            settings = "".join(f"{name}={value!r}, " for name, value in model_settings(self._case).items())
            name = "LGBMRegressor" if self._case.task == "regression" else "LGBMClassifier"
            return f"{self._use('lightgbm', name)}({settings}verbose=-1)"
        if not isinstance(model, str):
            return "model" + "()" * builds_estimator(model)
        source, _, name = model.rpartition(":" if ":" in model else ".")
        loaded, (first, dot, rest) = load_object(model), name.partition(".")
        found = (
            f"{self._use('runpy', 'run_path')}({source!r})[{first!r}]"
            if source.endswith(".py")
            else self._use(source, first)
        )
        return f"{found}{dot}{rest}" + "()" * builds_estimator(loaded)

    def _scores(self) -> Iterator[str]:
        case, scenario = self._case, self._scenario
        splitters = "sklearn.model_selection"
        if line := scenario.timeline:
            parts = [self._time_part(name, len(line.columns) > 1) for name in line.columns]
            times = (
                parts[0]
                if len(parts) == 1
                else " + ".join(f"{part} * {100 ** (2 - place)}" for place, part in enumerate(parts))
            )
            yield f"folds = {self._use('leakgauge', 'forward_folds')}({times}{', groups' * bool(scenario.entity)})"
        else:
            count = len(case.table) if scenario.entity is None else len(np.unique(scenario.entity.codes))
            is_stratified = case.task != "regression" if scenario.entity is None else stratifies_groups(case, count)
            name = self._use(splitters, f"{'Stratified' * is_stratified}{'Group' * bool(scenario.entity)}KFold")
            splitter = f"{name}({min(FOLDS, count)}, shuffle=True, random_state={case.options.seed})"
            yield f"folds = list({splitter}.split(X, y{', groups' * bool(scenario.entity)}))"
        if scenario.entity or scenario.timeline or scenario.copies:
            yield "folds = [fold for fold in folds if all(y.iloc[rows].nunique() > 1 for rows in fold)]"
        scoring = repr(case.options.metric or SCORING[case.task])
        if self._needs_scorer:
            scoring = "one_vs_rest_auc"
            yield from self._scorer()
        if is_pooled := pools_folds(case, scenario) and not case.options.metric:
            scoring = "'neg_mean_squared_error'"
        params = ""
        if self._as_codes:
            yield "params = {'lgbmclassifier__categorical_feature': list(range(len(levels)))}"
            params = ", params=params"
        yield f"scores = {self._use(splitters, 'cross_val_score')}(pipeline, X, y, cv=folds, scoring={scoring}{params})"
        if is_pooled:
            yield "# R² against the variance of all the scored rows, so that one calm period does not decide it."
            yield f"scores = 1 + scores / {self._pandas()}.concat(y.iloc[rows] for _, rows in folds).var(ddof=0)"
        yield "print(scores.mean())"
        yield f"pipeline.fit(X, y{', **params' * self._as_codes})"

    def _time_part(self, name: str, is_part: bool) -> str:
        if is_part and self._case.coded[name].numbers is None:
            return f"{self._pandas()}.to_datetime(table[{name!r}].astype('string').str[:3], format='%b').dt.month"
        return f"table[{name!r}]" + ".astype(float)" * is_part

    def _scorer(self) -> Iterator[str]:
        auc = self._use("sklearn.metrics", "roc_auc_score")
        yield "\n\ndef one_vs_rest_auc(fitted, X, y):"
        yield '    """As "roc_auc_ovr", which fails when a fold lacks a class or a model gives no probabilities."""'
        yield "    X, y = X[y.isin(common)], y[y.isin(common)]"
        respond = "decision_function" if self._gives_margins else "predict_proba"
        yield f"    shares = dict(zip(fitted.classes_, fitted.{respond}(X).T))"
        yield f"    return sum({auc}(y == c, shares[c]) if c in shares else 0.5 for c in set(y)) / y.nunique()\n\n"


def _listed(variable: str, names: Iterable[str]) -> Iterator[str]:
    """A list that is folded between names, and never inside one."""
    items: Sequence[str] = [repr(name) for name in names]
    if len(line := f"{variable} = [{', '.join(items)}]") <= WIDTH:
        yield line
        return
    yield f"{variable} = ["
    line = "   "
    for item in items:
        if line.strip() and len(line) + len(item) + 2 > WIDTH:
            yield line
            line = "   "
        line += f" {item},"
    yield from (line, "]")

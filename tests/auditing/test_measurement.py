import numpy as np
import pandas as pd
import polars as pl
import pytest

from leakgauge import audit
from leakgauge.auditing.inflation import effort
from leakgauge.errors import InputError
from tests.auditing.tables import orders


def measured(frame, splits=5, **options):
    return audit(frame, "y", splits=splits, progress=False, **options)


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_the_leaky_column_comes_first_and_alone(task):
    report = measured(orders(900, task), splits=10 if task == "binary" else 5)
    columns, table = report.columns, report.table
    assert report.task == task
    assert columns.index[0] == "ticket"
    assert columns["verdict"].tolist() == ["inflated", "no clear inflation", "no clear inflation"]
    assert columns["detectable_gap"].notna().tolist() == [False, True, True]
    assert columns.loc["ticket", "cv_score"] == pytest.approx(columns.loc["ticket", "forecast"], abs=0.08)
    assert columns.loc["ticket", "honest_score"] < columns.loc["plan", "honest_score"] - 0.15
    assert table.loc["naive", "gap_low"] > 0.05
    assert table.loc["recommended", "holdout_score"] > table.loc["naive", "holdout_score"] + 0.05
    # Harm without inflation.
    assert table.loc["in_fold", "gap_low"] < 0 < table.loc["in_fold", "gap_high"]
    assert report.to_dict()["table"]["harm"]["low"] > 0


def test_an_id_is_found_in_a_tiny_table():
    columns = measured(orders(40).assign(ticket=range(40))).columns
    assert columns.loc["ticket", "verdict"] == "inflated"
    assert columns.loc["ticket", "gap"] == pytest.approx(0.5)


def test_counts_by_hand():
    frame = pd.DataFrame({"x": ["a"] * 30 + ["b"] * 6 + [None] * 2 + ["c", "d", "e"], "y": [0, 1] * 20 + [None]})
    report = audit(frame, "y", quick=True)
    counts = report.columns.loc["x"]
    assert (report.rows, report.to_dict()["rows_without_target"]) == (40, 1)
    assert counts[["levels", "least_rows", "median_rows", "most_rows", "singleton_share"]].tolist() == [
        5,
        1,
        2,
        30,
        0.4,
    ]
    # Both single rows, and a fifth of the time the pair.
    assert counts["unseen_share"] == pytest.approx((2 + 2 / 5) / 40, abs=0.001)
    assert report.table.empty


def test_the_seed_alone_decides_the_report():
    frame = orders(150)
    first = measured(frame, splits=3).to_dict()
    assert measured(pl.from_pandas(frame), splits=3).to_dict() == first
    assert measured(frame, splits=3, seed=1).to_dict()["table"] != first["table"]


def test_an_offset_in_the_target_changes_no_score():
    frame = orders(300, "regression")
    plain, shifted = measured(frame, splits=3), measured(frame.assign(y=frame["y"] + 1e9), splits=3)
    assert shifted.columns.loc["ticket", "gap"] == pytest.approx(plain.columns.loc["ticket", "gap"], abs=0.01)
    assert shifted.table["holdout_score"].tolist() == pytest.approx(plain.table["holdout_score"].tolist(), abs=0.01)


def test_classes_that_are_not_scored_are_not_forecast():
    frame = orders(900, "multiclass")
    plain = audit(frame, "y", quick=True).columns["forecast"]
    frame.loc[:1, "y"] = ["odd", "other"]
    assert audit(frame, "y", quick=True).columns["forecast"].tolist() == pytest.approx(plain.tolist(), abs=0.001)


def drifting(rows=1500):
    rng = np.random.default_rng(0)
    day, plan = np.arange(rows) * 100 // rows, rng.integers(3, size=rows)
    return pd.DataFrame({"day": day, "season": day // 20, "plan": plan, "y": plan + day / 25 + rng.normal(size=rows)})


def test_drift_is_not_blamed_on_encoding():
    report = measured(drifting(), time="day")
    table = report.to_dict()["table"]
    assert table["from_split"]["low"] > 0.2
    assert table["random_cv"]["gap_low"] > 0.2
    assert abs(table["from_encoding"]["mean"]) < 0.02
    assert table["from_encoding"]["mean"] + table["from_split"]["mean"] == pytest.approx(table["naive"]["gap"])
    assert set(report.columns["verdict"]) == {"no clear inflation"}
    assert report.columns.loc["season", "unseen_share"] > 0.9


def test_a_leak_beside_drift_is_still_the_encodings():
    frame = drifting().assign(ticket=np.random.default_rng(1).integers(500, size=1500))
    report = measured(frame, time="day")
    table = report.to_dict()["table"]
    assert table["from_encoding"]["low"] > 0.15
    assert table["from_split"]["low"] > 0.15
    assert report.columns.loc["ticket", "verdict"] == "inflated"


@pytest.mark.parametrize(
    ("effect", "cause", "other"), [(0, "from_encoding", "from_split"), (3, "from_split", "from_encoding")]
)
def test_groups_tell_shared_labels_from_own_labels(effect, cause, other):
    rng = np.random.default_rng(0)
    customer = rng.integers(150, size=1200)
    frame = pd.DataFrame(
        {"customer": customer, "y": effect * rng.normal(size=150)[customer] + rng.normal(size=1200) > 0}
    )
    report = measured(frame, group="customer")
    table = report.to_dict()["table"]
    assert table[cause]["mean"] > 0.1
    assert abs(table[other]["mean"]) < 0.07
    assert abs(table["recommended"]["gap"]) < 0.03
    assert report.columns.loc["customer", "unseen_share"] == 1


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (orders(29), {}, "too few rows: 29"),
        (orders().assign(y="yes"), {}, "only one class"),
        (orders().assign(y=None), {}, "no values"),
        (orders().assign(y=["yes"] * 9 + ["no"] * 391), {}, "too few rows of class 'yes'"),
        (orders().assign(y=[f"c{row % 51}" for row in range(400)]), {}, "51 classes"),
        (orders()[["price", "y"]], {"exclude": ["price"]}, "no column to audit"),
        (orders(), {"trust": ["y"]}, "is the target"),
        (orders(), {"exclude": ["prise"]}, "did you mean 'price'"),
        (orders(), {"metric": "acuracy"}, "accuracy"),
        (orders(), {"model": "sklearn.linear_model.Ridge"}, "this model does not do"),
        (orders(), {"test": pd.DataFrame({"other": [1]})}, "none of the features"),
        (orders(), {"columns": []}, "list of columns to audit is empty"),
        (orders(), {"columns": ["y"]}, "is the target"),
        (orders(), {"group": "y"}, "is the target"),
        (orders(), {"group": "regoin"}, "did you mean 'region'"),
        (orders(), {"group": "region"}, "too few distinct values"),
        (orders(), {"time": "plan"}, "not a date or a number"),
        (orders(), {"task": "regression"}, "should hold numbers"),
        (orders(), {"splits": 2}, "at least 3 splits"),
        (orders().sort_values("y").assign(day=range(400)), {"time": "day"}, "single value in the times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_audited(frame, options, cause):
    with pytest.raises(InputError, match=cause):
        measured(frame, **options)


def test_too_many_features_are_refused_but_can_be_counted(monkeypatch):
    monkeypatch.setattr(effort, "MOST_FEATURE_CELLS", 1000)
    with pytest.raises(InputError, match="400 rows of 4 encoded features"):
        measured(orders())
    assert len(measured(orders(), quick=True).columns) == 3

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline

from leakgauge import InputError, audit
from tests.auditing.tables import fitted, in_parts, orders, speakers, tripled, weeks


def on_one_thread(code):
    """LightGBM's threads spin when other tests hold the cores."""
    return code.replace("verbose=-1", "verbose=-1, n_jobs=1")


def with_structure(task, rows=300):
    rng = np.random.default_rng(2)
    shop = rng.integers(40, size=rows)
    day = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(shop + rng.integers(9, size=rows), "D"))
    return orders(rows, task).assign(shop=shop, day=day.mask(np.arange(rows) % 50 == 0))


def with_a_new_class():
    frame = orders(200, "multiclass").assign(day=range(200))
    frame.loc[185:, "y"] = "late"
    return frame


def with_a_rare_class():
    frame = with_structure("multiclass")
    frame.loc[7, "y"] = "odd"
    return frame


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (orders(300), {"seed": 4}),
        (orders(60), {}),
        (orders(300, "regression"), {"columns": ["ticket", "plan"]}),
        (with_a_rare_class(), {}),
        (with_a_rare_class(), {"group": "shop"}),
        (with_structure("binary"), {"group": "shop"}),
        (with_structure("regression"), {"time": "day"}),
        (with_structure("binary"), {"group": "shop", "time": "day"}),
        (orders(120).assign(shop=[0] * 105 + [1, 2, 3] * 5), {"group": "shop"}),
        (orders(120).assign(year=[2021] * 100 + [2022, 2023] * 10), {"time": "year"}),
        (orders(120), {"task": "multiclass", "seed": np.int64(1)}),
        (with_a_new_class(), {"time": "day"}),
        (tripled(orders(150)), {}),
        (tripled(orders(90, "multiclass").assign(y=lambda rows: rows["y"].mask(rows.index < 4, "odd"))), {}),
        (speakers(), {}),
        (weeks().pipe(in_parts), {}),
        (orders().assign(refund=lambda rows: rows["y"].str.upper()), {"metric": "accuracy"}),
        (orders(500).assign(y=[f"c{row % 8}" for row in range(500)]), {}),
        (orders(), {"model": "sklearn.linear_model.LogisticRegression"}),
        (orders(task="multiclass"), {"model": "sklearn.linear_model.RidgeClassifier"}),
        (orders(), {"model": "sklearn.linear_model.RidgeClassifier", "metric": "average_precision"}),
    ],
    ids=[
        *("binary", "tiny", "columns", "rare class", "rare class and groups", "groups", "time", "groups and time"),
        *("four groups", "three times", "two classes as multiclass", "a class new in the holdout"),
        *(
            "copies",
            "a class of copies",
            "a stem",
            "parts of a date",
            "a proxy and a metric",
            "many classes",
            "a model",
        ),
        *("margins for three classes", "margins and a metric"),
    ],
)
# LightGBM 4.6 names the columns of an array itself, and then warns that the next array lacks those names.
@pytest.mark.filterwarnings("error", "ignore:The least populated class", "ignore:X does not have valid feature names")
def test_the_script_prints_the_honest_score(frame, options, capsys):
    report = fitted(frame, **options)
    exec(on_one_thread(report.code), {"frame": frame})
    low, high = report.honest_interval
    assert low <= float(capsys.readouterr().out) <= high
    assert set(re.findall(r"from (leakgauge\S*)", report.code)) <= {"leakgauge", "leakgauge.encoders"}


def test_the_script_of_a_quick_audit_runs_on_a_file(tmp_path, capsys):
    path = tmp_path / "it's.csv"
    orders().rename(columns={"y": "'); boom('"}).to_csv(path, index=False)
    exec(on_one_thread(audit(path, "'); boom('", quick=True).code), {})
    assert 0.65 < float(capsys.readouterr().out) < 0.9


@pytest.mark.parametrize("exclude", [[], ["refund"]])
def test_the_script_runs_a_pipeline_that_names_a_leaking_column(exclude, tmp_path, capsys):
    (path := tmp_path / f"churn_model_{len(exclude)}.py").write_text(
        "from sklearn.compose import make_column_transformer\n"
        "from sklearn.linear_model import LogisticRegression\n"
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.preprocessing import OneHotEncoder\n"
        "columns = make_column_transformer((OneHotEncoder(), ['plan', 'refund']), ('passthrough', ['price']))\n"
        "model = make_pipeline(columns, LogisticRegression())\n"
    )
    frame = orders().assign(refund=lambda rows: rows["y"].str.upper())
    report = fitted(frame, model=f"{path}:model", exclude=exclude)
    exec(report.code, {"frame": frame})
    assert report.apparent_score == (report.honest_score if exclude else 1)
    assert 0.75 < report.honest_score < 0.88
    assert float(capsys.readouterr().out) == pytest.approx(report.honest_score, abs=0.02)


def test_a_model_that_cannot_serve_is_refused_with_the_cause():
    with pytest.raises(InputError, match="no predict_proba"):
        fitted(orders(), model=RidgeClassifier(), metric="neg_log_loss")
    with pytest.raises(InputError, match="could not convert string"):
        fitted(orders(), model=make_pipeline(make_column_transformer(("passthrough", ["plan"])), LogisticRegression()))

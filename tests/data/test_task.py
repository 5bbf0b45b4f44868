import numpy as np
import pandas as pd
import polars as pl
import pytest

from leakgauge.data.task import read_target
from leakgauge.errors import InputError

generator = np.random.default_rng(0)


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series, pd.Categorical])
@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        (0, 1),
        (-1, 1),
        (0.0, 1.0),
        (False, True),
        ("kept", "left"),
        ("no", "Yes"),
        ("false", "TRUE"),
        ("not fraud", "fraud"),
        ("<=50K", ">50K"),
        ("9", "10"),
        ("なし", "あり"),
    ],
)
def test_the_positive_class(negative, positive, container):
    target = read_target(container([positive, negative, positive]))
    assert (target.task, target.values.tolist(), target.classes) == ("binary", [1, 0, 1], (negative, positive))
    assert isinstance(target.positive_class, bool) == isinstance(positive, bool)


def test_letter_case_and_padding_make_no_third_class():
    assert read_target(["Yes", "no", "yes ", "NO"]).values.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("y", "task"),
    [
        ([0, 2, 1, 1], "multiclass"),
        (["oak", "elm", "ash"], "multiclass"),
        ([10, 20, 30, 40] * 3, "multiclass"),
        ([200, 404, 500] * 9, "multiclass"),
        ([1, 2, 3, 5, 6, 7] * 9, "multiclass"),
        (generator.integers(0, 10, 500).astype(float), "multiclass"),
        (pd.Categorical([3, 8, 3, 15, 8, 21]), "multiclass"),
        ([3, 8, 3, 15, 8, 21], "regression"),
        ([3, 8, 3, 15, 8, 21] * 50, "regression"),
        (["3", "8", "3", "15", "8", "21"], "regression"),
        (generator.poisson(3, 2000), "regression"),
        (generator.integers(0, 40, 2000), "regression"),
        (np.arange(10), "regression"),
        ([0, 0.5, 1], "regression"),
        (pd.Series([0.5, 1.5], dtype="Float64"), "regression"),
    ],
)
def test_the_inferred_task(y, task):
    assert read_target(y).task == task


def test_the_task_can_be_set():
    assert read_target([3, 8, 3, 15], "multiclass").values.tolist() == [0, 1, 0, 2]
    assert read_target([0, 2, 1, 1], "regression").values.tolist() == [0, 2, 1, 1]
    assert read_target([1, 1], "binary").values.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("y", "task", "message"),
    [
        ([1, None, 0], None, "missing .* in 1 of"),
        (np.array([0, 1, np.nan]), None, "missing"),
        ([1.5, np.inf], None, "infinite"),
        (["a", "a"], None, "only one class"),
        ([0, 1, 2], "binary", "has 3"),
        (["1", "tall"], "regression", "'tall'"),
        ([f"{number} kg" for number in range(200)], None, "200 different labels"),
        (np.zeros((3, 2)), None, "one column"),
        ([], None, "no rows"),
        ([0, 1], "ranking", "must be binary"),
    ],
)
def test_a_bad_target_gets_one_message(y, task, message):
    with pytest.raises(InputError, match=message):
        read_target(y, task)

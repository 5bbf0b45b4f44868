import random
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from leakgauge.data.grammar.dates import parse_dates
from leakgauge.data.grammar.numbers import parse_numbers
from leakgauge.data.names import find_column
from leakgauge.data.problem import read_problem
from leakgauge.data.reader.files import open_table
from leakgauge.data.structure import read_structure
from leakgauge.errors import InputError


def table(**columns):
    """As a CSV file."""
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(columns).assign(filler="x").to_csv(path := Path(folder, "table.csv"), index=False)
        read = open_table(path)
    return replace(read, cells=read.cells.drop(columns="filler"))


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["a", "1"], "text"),
        ([True, False], "text"),
        (pd.Categorical([0.5, 1.5]), "text"),
        (["7", "NA", "8.0"], "whole number"),
        ([1.0, np.nan, 3.0], "whole number"),
        (["0.5", "2", "#DIV/0!"], "number"),
        ([0.5, 1.5, 2.5, np.inf, -np.inf], "number"),
        (["2024-01-31", "3 Feb 2024"], "date"),
        (pd.to_datetime(["2024-01-31 08:30", "2024-02-01 00:00"]), "timestamp"),
        (["2024-01-31 08:30:00", "0000-00-00 00:00:00"], "timestamp"),
        (pd.to_timedelta([0.5, 2], "s"), "number"),
        (pd.arrays.SparseArray([0, 1]), "whole number"),
        ([None, None], "empty"),
    ],
)
def test_kinds(cells, kind):
    is_text = isinstance(cells[0], str)
    assert (table(x=cells) if is_text else open_table(pd.DataFrame({"x": cells})))["x"].kind == kind


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-7"],
        ["1,234.50", "(7)"],
        ["1.234,50 €", "−7"],
        ["$1,234.50", "-$7.00"],
        ["1 234,5", "7-"],
        ["1'234.5", "-7e0"],
        ["１，２３４．５", "－７"],  # noqa: RUF001
    ],
)
def test_spellings_of_numbers(cells):
    assert table(x=cells)["x"].numbers.tolist() == [1234.5, -7]


def test_an_unclear_mark_follows_the_other_columns():
    cells = table(unclear=["1.234", "2.500"], commas=["0,5", "12,25"])
    assert cells["unclear"].numbers.tolist() == [1234, 2500]


def test_lakhs_are_grouped_by_commas_only():
    cells = pd.Series(["1,23,456"], dtype="str")
    assert parse_numbers(cells, ".").tolist() == [123456]
    assert np.isnan(parse_numbers(cells, ",")).all()


NUMBER_PIECES = [*"0159.,,-+−()eE $€%'\uff15\uff0c٣\n", "00", "23", "456", "EUR", "inf", "nan", "e999", "9" * 400]
DATE_PIECES = ["2024-01-31", "1500-2-3", "31/12/99", "0000-00-00", "9999-12-31", "3 Feb 2024", "Sept 31, 24"]
CLOCK_PIECES = [" 10:30", "T23:59:59", ":61", ".123456789", "Z", "+14:00", "-99:99", " PM", " EST", " x", "9" * 30]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("parse", "option", "starts", "pieces"),
    [
        (parse_numbers, ".", NUMBER_PIECES, NUMBER_PIECES),
        (parse_numbers, ",", NUMBER_PIECES, NUMBER_PIECES),
        (parse_dates, True, [day + clock for day in DATE_PIECES for clock in ("", " 23:30:00")], CLOCK_PIECES),
    ],
    ids=["point", "comma", "dates"],
)
def test_no_cell_can_raise_or_change_how_another_is_read(parse, option, starts, pieces):
    rng = random.Random(0)
    texts = [rng.choice(starts) + "".join(rng.choices(pieces, k=rng.randrange(6))) for _ in range(20_000)]
    cells = [None, *texts]
    together = parse(cells, option)
    assert 0.03 < pd.notna(together).mean() < 0.9
    for row in range(60):
        np.testing.assert_array_equal(parse(cells[row : row + 1], option), together[row : row + 1])


def test_floats_survive_being_text():
    rng = np.random.default_rng(0)
    values = rng.normal(size=500) * 10.0 ** rng.integers(-30, 30, 500)
    assert np.array_equal(table(x=values)["x"].numbers, values)


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%Y年%m月%d日"]
)
def test_spellings_of_dates(spelling):
    days = pd.date_range("1999-12-01", periods=40, freq="5D")
    seconds = (days - pd.Timestamp(0)).total_seconds()
    assert table(x=days.strftime(spelling))["x"].times().tolist() == seconds.tolist()


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2024", "03/04/2024"], "'01/02/2024'.*day first or month first"),
        (["2024-01-31", "soon"], "'soon' in row 2"),
    ],
)
def test_dates_are_never_guessed(cells, cause):
    with pytest.raises(InputError, match=cause):
        table(x=cells)["x"].times()


def test_names_as_people_type_them():
    assert find_column("order  id", ["Order_ID", "city"]) == "Order_ID"
    with pytest.raises(InputError, match="did you mean 'city'"):
        find_column("citty", ["Order_ID", "city"])
    with pytest.raises(InputError, match="did you mean 'Id' or 'ID'"):
        find_column("id", ["Id", "ID"])


def test_whole_numbers_keep_their_zeros_and_lose_their_point():
    problem = read_problem(table(x=["41", "41.0", "041", "NA", None], y=[0, 1, 0, 1, 0]), "y")
    assert problem.table["x"].levels.codes.tolist() == [0, 0, 1, -1, -1]


def test_an_accent_is_one_level_however_it_is_stored():
    problem = read_problem(table(x=["Köln", None, "Ko\u0308ln", "Koln"], y=[0, 1, 0, 1]), "y")
    assert problem.table["x"].levels.codes.tolist() == [0, -1, 0, 1]


def test_a_row_without_a_target_decides_nothing():
    days = ["(day)", "2024-01-01", "2024-01-02", "2024-01-03"]
    cells = table(count=["pieces", "1", "1.0", "2"], when=days, y=[None, 0, 1, 0])
    problem = read_problem(cells, "y")
    assert [problem.table[name].kind for name in problem.features] == ["whole number", "date"]
    assert np.diff(read_structure(problem, time="when").times).tolist() == [86_400] * 2


def test_named_columns_are_levels_whatever_they_hold():
    problem = read_problem(table(a=[0.5, 1.5], b=[1, 2], c=["p", "q"], y=[0, 1]), "y")
    assert problem.roles(["A"]) == (["a"], ["b"])


@pytest.mark.parametrize(
    ("labels", "classes", "without"),
    [
        (["yes", "no", "Yes", "no.", "yes", "no", None], ("no", "yes"), 1),
        (["payé", "payé", "paye\u0301", "dû"], ("dû", "payé"), 0),
        (["TRUE", "FALSE", "NA"], ("FALSE", "TRUE"), 1),
        (["EU", "NA", "APAC"], ("APAC", "EU", "NA"), 0),
        (["0", "1.0", "?", "1"], ("0", "1"), 1),
        (["1.5", "n/a", "2.5", "4"], (), 1),
    ],
)
def test_targets(labels, classes, without):
    problem = read_problem(table(x=range(len(labels)), y=labels), "y")
    assert (problem.classes, problem.rows_without_target) == (classes, without)
    assert len(problem.table) == len(labels) - without


@pytest.mark.parametrize(
    ("labels", "task", "classes"),
    [
        (["AA", "Aa", "aa"], None, ("AA", "Aa", "aa")),
        (["y", "y", "Y", "n", "n", "N", "?"], None, ("n", "y")),
        (["No", "No", "no", "yes", "maybe"], None, ("No", "maybe", "yes")),
        (["a", "A", "b", "B"], "multiclass", ("A", "B", "a", "b")),
        ([2**53, 2**53 + 1, 2**53 + 2], "multiclass", ("9007199254740992", "9007199254740993", "9007199254740994")),
        ([1e18, 3e18, 2e19, 7e19], "regression", ()),
    ],
)
def test_only_spellings_of_one_class_are_merged(labels, task, classes):
    assert read_problem(table(x=range(len(labels)), y=labels), "y", task=task).classes == classes


@pytest.mark.parametrize(("last", "without"), [("Figures are provisional", 1), ("not paid", 0)])
def test_a_footnote_under_the_target_is_no_class(last, without):
    problem = read_problem(table(y=["paid", "not paid"] * 10 + [last], x=["a"] * 20 + [None]), "y")
    assert (problem.classes, problem.rows_without_target) == (("not paid", "paid"), without)


def test_a_word_in_a_numeric_target_is_named():
    with pytest.raises(InputError, match="'tbd' in row 41"):
        read_problem(table(x=range(41), y=[*(str(n) for n in range(40)), "tbd"]), "y")


def test_a_group_takes_the_time_of_its_first_row_and_a_blank_is_its_own_group():
    cells = table(who=["a", "b", "a", None, None, "c", "d"], when=[5, 2, 1, 9, 8, 3, 4], y=[0, 1] * 3 + [0])
    structure = read_structure(read_problem(cells, "y"), group="who", time="when")
    assert structure.times.tolist() == [1, 2, 1, 9, 8, 3, 4]
    assert len(set(structure.groups)) == 6


@pytest.mark.parametrize(("prices", "levels"), [(["100 EUR", "100 USD", "5 EUR"], 3), (["$100", "100", "$5"], 2)])
def test_equal_amounts_of_different_currencies_are_different_levels(prices, levels):
    problem = read_problem(table(price=prices * 20, y=[0, 1] * 30), "y")
    assert problem.table["price"].levels.categories.size == levels

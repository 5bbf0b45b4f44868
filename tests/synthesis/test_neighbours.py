"""Given the same noisy answers, a table and its neighbour must ask nearly the same questions and publish the same."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from leakgauge import synthesize
from leakgauge.studies.synthesis.noise import SeededNoise
from leakgauge.synthesis.columns.shapes import shapes_of
from leakgauge.synthesis.privacy.budget import Budget
from tests.synthesis.tables import SCHEMA, visits

EVERY_WAY = pytest.mark.parametrize(
    ("method", "schema"),
    [(method, schema) for method in ("default", "tabpe") for schema in (SCHEMA, None)],
    ids=["default-declared", "default-learned", "tabpe-declared", "tabpe-learned"],
)
ODD_ROWS = {
    "ordinary": [33, "south", 250.5, "stay"],
    "extreme": [10**14, "Zebedee", -1e300, "died"],
    "fractions": [41.5, "north", 0.123456789, "home"],
    "blank": [None, None, None, None],
    "words": ["unknown", 7, "1,23,456", True],
    "objects": [datetime.date(2020, 1, 1), "a\0\ud800", float("inf"), ("a", 1)],
}


class Replay(SeededNoise):
    """Answers one table, then gives a neighbour the same answers and adds up what the differences cost."""

    def __init__(self):
        super().__init__(0)
        self.tape, self.playing, self.rho, self.searching = [], None, 0.0, False

    def rewind(self):
        self.playing = iter(self.tape)

    def gaussian(self, counts, scale):
        # A search lists its values in the order of the rows, so they are matched by rank.
        order = counts.argsort(kind="stable") if self.searching else np.arange(len(counts))
        fresh = counts[order] if self.searching else super().gaussian(counts, scale)
        return self._answer(counts[order], scale, fresh, 2)[order.argsort()]

    def noisy_max(self, scores, scale):
        return self._answer(scores, scale, super().noisy_max(scores, scale), np.inf)

    def generator(self):
        return self

    def random(self, rows):
        """The guarantee holds for any coins. These stay with their row when another is put first."""
        return np.random.default_rng(rows and 1).random(rows)[::-1]

    def _answer(self, counts, scale, fresh, norm):
        if self.playing is None:
            self.tape.append((counts, scale, fresh))
            return fresh
        before, scale_before, answer = next(self.playing)
        assert scale == scale_before
        if self.searching:  # a value too rare to be found may be listed for the neighbour alone
            extra = len(counts) - len(before)
            before, answer = (np.concatenate([counts[:extra], part]) for part in (before, answer))
        else:
            assert np.linalg.norm(counts - before, norm) <= 1 if len(counts) else not len(before)
        self.rho += (np.linalg.norm(counts - before, norm) / scale) ** 2 / 2
        return answer


@pytest.fixture
def replay(use_noise, monkeypatch):
    noise, search = Replay(), Budget.search

    def flagged(*arguments):
        noise.searching = True
        found = search(*arguments)
        noise.searching = False
        return found

    monkeypatch.setattr(Budget, "search", flagged)
    use_noise(noise)
    return noise


def with_first_row(table, row):
    """Built anew, so that pandas infers the dtypes that a user would get."""
    columns = {name: pd.Series([cell, *table[name]], dtype=object) for name, cell in zip(table, row, strict=True)}
    return pd.DataFrame(
        {name: column if "\ud800" in str(column[0]) else column.infer_objects() for name, column in columns.items()}
    )


def assert_same_release(replay, table, neighbours, **options):
    first = synthesize(table, 2, **options)
    for neighbour in neighbours:
        replay.rewind()
        replay.rho = 0
        second = synthesize(neighbour, 2, **options)
        pd.testing.assert_frame_equal(first, second, check_exact=True)
        assert first.attrs == second.attrs
        assert 0 < replay.rho <= first.attrs["ledger"]["rho"]


@EVERY_WAY
@pytest.mark.parametrize("target", ["outcome", "cost", None])
def test_an_odd_row_changes_nothing_but_the_noisy_answers(replay, method, schema, target):
    table = visits(1500)
    neighbours = [with_first_row(table, row) for row in ODD_ROWS.values()]
    assert_same_release(replay, table, neighbours, method=method, schema=schema, target=target, rows=30)


@pytest.mark.parametrize(
    "load",
    [
        pd.DataFrame.convert_dtypes,
        lambda table: table.astype("category"),
        lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
    ],
    ids=["nullable", "category", "arrow"],
)
def test_inferred_dtypes_and_categories_do_not_reach_the_output(replay, load):
    table = visits(1500)
    neighbours = [load(with_first_row(table, ODD_ROWS[name])) for name in ("fractions", "blank", "extreme")]
    assert_same_release(replay, load(table), neighbours, rows=30)


def test_tied_votes_do_not_depend_on_other_rows(replay):
    table = pd.DataFrame(np.random.default_rng(1).choice(list("abcd"), (2001, 12)))
    schema = {"columns": {name: {"levels": list("abcd"), "blanks": False} for name in table}}
    assert_same_release(replay, table[1:], [table], method="tabpe", schema=schema, rows=100)


def test_rows_that_are_sampled_or_reassigned_move_alone(replay, monkeypatch):
    monkeypatch.setattr("leakgauge.synthesis.marginals.curator.SCOUT_ROWS", 500)
    table = visits(1501).replace({"east": "unlisted"})
    assert_same_release(replay, table[1:], [table], schema=SCHEMA, target="outcome", rows=30)


@pytest.mark.parametrize("source", ["csv", "parquet"])
@pytest.mark.parametrize("out", ["csv", "parquet"])
def test_files_messages_and_status_are_the_same(command, replay, source, out):
    def run(table):
        getattr(table, f"to_{source}")(f"real.{source}", index=False)
        shown = command(f"synth real.{source} --epsilon 2 --out made.{out}")
        return shown, Path(f"made.{out}").read_bytes(), Path(f"made.{out}.ledger.json").read_bytes()

    table = visits(1500)
    first = run(table)
    assert first[0][0] == 0
    for name in ("ordinary", "extreme"):
        replay.rewind()
        assert run(with_first_row(table, ODD_ROWS[name])) == first


@pytest.mark.parametrize("seed", range(3))
def test_no_cell_stops_a_run_or_changes_how_another_is_read(seed):
    rng = np.random.default_rng(seed)
    samples = [
        "2020-01-31T23:59:59.250+01:00",
        "1/2/2020 4:10 PM",
        "31-Jan-20",
        "20200131",
        "16:10",
        "$1,234.50",
        "1e5",
    ]
    spoilt = [list(sample) for sample in samples * 30]
    for letters in spoilt:
        letters[rng.integers(len(letters))] = rng.choice(["", *"0099 -+.,:e٣\n", "9" * 400])
    texts = pa.array([*samples, *map("".join, spoilt)], pa.large_string())
    positions, shapes = shapes_of(texts)
    for row in range(len(texts)):
        (position,), alone = shapes_of(texts[row : row + 1])
        assert [*shapes, None][positions[row]] == [*alone, None][position]
    for notation in {notation for shape in shapes for notation in shape}:
        np.testing.assert_array_equal(notation.read(texts)[: len(samples)], notation.read(texts[: len(samples)]))

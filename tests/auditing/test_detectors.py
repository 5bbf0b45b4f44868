"""Each kind of leak is found in a table that has it, with the score that is left, and not in one that has none."""

import numpy as np
import pandas as pd
import pytest

from leakgauge import audit
from tests.auditing.tables import alarms, fitted, in_parts, noise, orders, speakers, tripled, weeks

ROWS = 600
CHANCE = np.random.default_rng(7).random((4, ROWS))
SOUND = {task: orders(ROWS, task).drop(columns="ticket") for task in ("binary", "regression")}
IS_YES, AMOUNT = SOUND["binary"]["y"] == "yes", SOUND["regression"]["y"]
DUE = 100 + CHANCE[3] * 200


@pytest.fixture(scope="module")
def sound_scores():
    return {task: fitted(frame).honest_score for task, frame in SOUND.items()}


@pytest.mark.parametrize(
    ("task", "planted"),
    [
        ("binary", {"account": np.where(IS_YES, "shut", "open")}),
        ("binary", {"fee": np.where(IS_YES & (CHANCE[0] < 0.6), CHANCE[1], np.nan)}),
        ("binary", {"code": np.where(IS_YES & (CHANCE[0] < 0.6), "x", np.where(CHANCE[1] < 0.5, "a", "b"))}),
        ("binary", {f"f{cause}": (IS_YES & (CHANCE[0] * 3 // 1 == cause)) * 1 for cause in range(3)}),
        ("binary", {"first": IS_YES * 1, "second": IS_YES + CHANCE[0] / 2}),
        ("binary", {f"f{cause}": (~IS_YES & (CHANCE[0] * 3 // 1 == cause)) * 1 for cause in range(3)}),
        ("binary", {"due": DUE, "paid": DUE + np.where(IS_YES, -CHANCE[1] * 20, 0)}),
        ("binary", {"due": DUE, "paid": DUE * (CHANCE[1] + IS_YES)}),
        ("binary", {"p": CHANCE[0] * 5, "q": CHANCE[1] * 5, "r": IS_YES + CHANCE[2] - 5 * CHANCE[0] - 5 * CHANCE[1]}),
        ("regression", {"final": AMOUNT.where(CHANCE[0] < 0.6)}),
        ("regression", {"final": AMOUNT.where(CHANCE[0] < 0.6, 0)}),
        ("regression", {"grown": np.exp(AMOUNT)}),
        ("regression", {"home": AMOUNT / 2 + 9 * CHANCE[0], "abroad": AMOUNT / 2 - 9 * CHANCE[0]}),
    ],
    ids=[
        *("a copy", "filled in", "a pure value", "any of three", "one behind another", "any sets the common class"),
        *("a difference", "a ratio", "a total", "a copy with blanks", "a copy with zeros", "monotone", "a sum"),
    ],
)
def test_proxies(task, planted, sound_scores):
    frame = SOUND[task].assign(**planted)
    report = fitted(frame)
    assert {kind for kind, *_ in alarms(report)} == {"proxy"}
    assert {name for _, *names in alarms(report) for name in names} == set(planted)
    assert report.honest_score == sound_scores[task] < report.apparent_score - 0.05
    costs = [finding.effect for finding in report.findings if finding.severity == "suspect"]
    assert sum(costs) == pytest.approx(report.apparent_score - report.honest_score)
    quick = audit(frame, "y", quick=True)
    assert {name for finding in quick.findings for name in finding.columns} == set(planted)
    assert "no leak" not in repr(quick)


def test_trust_keeps_a_column_and_exclude_drops_it(sound_scores):
    frame = SOUND["binary"].assign(account=np.where(IS_YES, "shut", "open"))
    trusted, excluded = fitted(frame, trust=["Account"]), fitted(frame, exclude="account")
    assert not alarms(trusted) | alarms(excluded)
    assert (trusted.honest_score, excluded.apparent_score) == (1, sound_scores["binary"])


def test_a_column_that_decides_no_more_than_the_rest_is_no_alarm():
    frame = noise(ROWS).assign(y=lambda rows: rows["a"] > 0)
    hints = {f"hint{place}": frame["y"] + np.random.default_rng(place).normal(size=ROWS) / 2.5 for place in range(6)}
    report = fitted(frame.assign(**hints))
    assert not alarms(report)
    assert report.honest_score > 0.99


def test_a_noisy_copy_gets_a_note():
    report = fitted(SOUND["binary"].assign(late=IS_YES + np.random.default_rng(3).normal(size=ROWS) / 2))
    assert ("proxy", "note", ("late",)) in [(each.kind, each.severity, each.columns) for each in report.findings]


@pytest.mark.parametrize("form", ["exact", "new IDs", "near"])
def test_copies_of_noise_score_chance(form):
    frame = tripled(noise())
    if form == "new IDs":
        frame["id"] = [f"R{row}" for row in frame.index]
    if form == "near":
        frame[list("abcd")] += np.random.default_rng(1).normal(size=(len(frame), 4)) / 100
    report = fitted(frame)
    assert alarms(report) == {("duplicates",)}
    assert report.apparent_score > 0.85
    assert report.honest_score == pytest.approx(0.5, abs=0.07)


def test_equal_rows_among_coarse_columns_are_chance():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(3, size=(1500, 5))).add_prefix("c")
    frame["y"] = frame["c0"] + rng.normal(size=1500) > 1
    assert frame.duplicated().mean() > 0.6
    assert "duplicates" not in {finding.kind for finding in audit(frame, "y", quick=True).findings}


@pytest.mark.parametrize("form", ["a stem", "text", "a number"])
def test_an_entity_is_a_group_and_no_proxy(form):
    frame = speakers()
    person = frame["take"].str[1:3].astype(int)
    frame["take"] = {"a stem": frame["take"], "text": "P" + person.astype(str), "a number": person * 37 % 61}[form]
    report = fitted(frame)
    assert alarms(report) == {("groups", "take")}
    assert report.honest_score < 0.6 < report.apparent_score
    assert "new values" in report.findings[0].remedy
    assert ("known when you predict?" in report.findings[0].remedy) == (form != "a stem")


def test_a_category_of_many_rows_is_no_entity():
    rng = np.random.default_rng(0)
    state = rng.integers(50, size=3000)
    frame = noise(3000).assign(state=[f"s{n}" for n in state], y=rng.normal(size=50)[state] > rng.logistic(size=3000))
    assert "groups" not in {finding.kind for finding in audit(frame, "y", quick=True).findings}


@pytest.mark.parametrize("form", ["a date", "text", "parts", "Unix seconds", "Unix milliseconds"])
def test_drift(form):
    frame = weeks()
    seconds = (frame["day"] - pd.Timestamp("1970-01-01")) // pd.Timedelta(seconds=1)
    days = {"text": frame["day"].dt.strftime("%d %b %Y"), "Unix seconds": seconds, "Unix milliseconds": 1000 * seconds}
    report = fitted(in_parts(frame) if form == "parts" else frame.assign(day=days.get(form, frame["day"])))
    assert alarms(report) == {("time", "p", "q", "r") if form == "parts" else ("time", "day")}
    assert report.honest_score < report.apparent_score - 0.2


def test_a_date_without_drift_is_no_alarm():
    assert not alarms(fitted(weeks().assign(y=lambda rows: rows["price"] + noise(len(rows))["b"])))


def test_order_matters_only_where_a_column_carries_it(sound_scores):
    in_order = SOUND["binary"].sort_values("y", ignore_index=True)
    harmless, numbered = fitted(in_order), fitted(in_order.assign(n=range(1, ROWS + 1)))
    assert not alarms(harmless)
    assert "order" in {finding.kind for finding in harmless.findings}
    assert alarms(numbered) == {("order", "n")}
    assert numbered.honest_score == harmless.honest_score


def test_whole_amounts_are_numbers():
    rng = np.random.default_rng(0)
    income = rng.integers(20_000, 90_000, ROWS)
    frame = noise(ROWS).assign(y=income + rng.normal(size=ROWS) * 9_000 > 55_000)
    whole, halved = (fitted(frame.assign(income=income + half)).honest_score for half in (0, 0.5))
    assert whole == halved > 0.9


@pytest.mark.parametrize("seed", range(6))
def test_a_sound_table_raises_no_alarm(seed):
    report = fitted(orders(300, ("binary", "regression", "multiclass")[seed % 3], seed))
    assert not alarms(report)
    assert report.honest_score == report.apparent_score


def test_the_names_of_columns_decide_nothing():
    frame = SOUND["binary"].assign(account=np.where(IS_YES, "shut", "open"))
    report = audit(frame.rename(columns={"account": "colour", "region": "target_leak_after"}), "y", quick=True)
    assert alarms(report) == {("proxy", "colour")}


def test_a_metric_changes_the_scores_and_not_the_verdicts():
    frame = SOUND["regression"].assign(grown=np.exp(AMOUNT))
    report = fitted(frame.assign(y=1000 * AMOUNT), metric="neg_mean_absolute_error")
    assert alarms(report) == {("proxy", "grown")}
    assert -1050 < report.honest_score < -750 < -100 < report.apparent_score


def test_flags_that_set_one_of_several_classes_are_one_finding():
    frame = orders(ROWS, "multiclass").drop(columns="ticket")
    flags = {f"f{cause}": (frame["y"] == "high") & (CHANCE[0] * 4 // 1 == cause) for cause in range(4)}
    assert alarms(fitted(frame.assign(**flags))) == {("proxy", *flags)}


def test_an_amount_that_the_rows_are_sorted_by_is_no_entity():
    rng = np.random.default_rng(0)
    age = np.sort(rng.integers(18, 45, ROWS))
    assert not audit(noise(ROWS).assign(age=age, y=age + 6 * rng.normal(size=ROWS)), "y", quick=True).findings


def test_a_curved_copy_takes_no_innocent_column_with_it():
    rng = np.random.default_rng(0)
    log = rng.normal(10, 0.15, ROWS)
    frame = noise(ROWS).assign(income=np.exp(log), bend=(log - 10) ** 2 + rng.normal(size=ROWS) / 500, y=log)
    assert alarms(audit(frame, "y", quick=True)) == {("proxy", "income")}


def test_the_days_of_a_smooth_series_are_drift_and_no_copies():
    shop, day = np.divmod(np.arange(900), 300)
    y = 100 + np.random.default_rng(0).normal(size=(3, 300)).cumsum(axis=1).ravel() / 3 + 20 * np.sin(day / 70 + shop)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D")
    assert alarms(fitted(pd.DataFrame({"day": days, "shop": np.array(list("abc"))[shop], "y": y}))) == {("time", "day")}


def test_a_perfect_score_is_suspect_if_it_rests_on_two_columns_and_not_on_all():
    cells = pd.DataFrame(np.random.default_rng(0).choice(list("xo"), (1000, 5))).add_prefix("cell")
    assert not alarms(fitted(cells.assign(y=(cells == "x").sum(axis=1) >= 3)))
    keyed = SOUND["binary"].assign(key=(CHANCE[0] < 0.4) * 1, sealed=((CHANCE[0] < 0.4) ^ IS_YES) * 1)
    assert alarms(fitted(keyed)) in ({("proxy", "key")}, {("proxy", "sealed")})


def test_one_calm_period_does_not_decide_the_honest_score():
    frame = weeks().sort_values("day", ignore_index=True)
    calm = frame.assign(y=frame["y"].mask(frame.index >= 800, frame["y"] / 100))
    assert fitted(calm, time="day").honest_score > -0.5

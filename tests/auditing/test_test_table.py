import pandas as pd
import pytest

from leakgauge import audit
from tests.auditing.tables import alarms, fitted, noise, orders, speakers

TRAINING, FRESH = orders(600), orders(600, seed=1)[:300].drop(columns="y")


def test_a_table_from_the_same_source_raises_nothing():
    report = fitted(TRAINING, test=FRESH)
    assert not {"overlap", "shift"} & {finding.kind for finding in report.findings}
    assert "--test" not in repr(report)
    assert "--test" in repr(audit(TRAINING, "y", quick=True))


@pytest.mark.parametrize("has_target", [True, False])
def test_rows_that_are_in_both(has_target):
    test = pd.concat([noise()[:100], noise(200, seed=1)])
    report = fitted(noise(), test=test if has_target else test.drop(columns="y"))
    assert alarms(report) == {("overlap",)}
    assert "100 of the 300 test rows" in report.findings[0].evidence
    assert report.findings[0].effect > 0.1


def test_entities_that_are_in_both():
    frame = speakers(takes=8)
    assert ("overlap", "take") in alarms(fitted(frame[frame.index % 4 > 0], test=frame[::4]))
    apart = fitted(frame[:400], test=frame[400:])
    assert alarms(apart) == {("groups", "take")}
    # Ten new speakers differ from the others by chance, however many rows they have.
    assert "shift" not in {finding.kind for finding in apart.findings}


def test_a_shift_is_an_alarm_only_where_the_score_rests_on_it():
    matters, idle = (fitted(TRAINING, test=FRESH.assign(**{name: "new"})) for name in ("plan", "region"))
    assert alarms(matters) == {("shift", "plan")}
    assert "new levels in 100%" in matters.findings[0].evidence
    assert not alarms(idle)
    assert ("shift", ("region",)) in [(finding.kind, finding.columns) for finding in idle.findings]


def test_a_column_that_the_test_table_lacks_leaves_the_honest_score():
    report = fitted(TRAINING, test=FRESH.drop(columns="plan"))
    assert alarms(report) == {("shift", "plan")}
    assert report.honest_score == fitted(TRAINING, exclude=["plan"]).apparent_score


def test_a_column_that_the_test_table_leaves_blank_hides_no_copy():
    frame = noise().assign(day=pd.date_range("2024-01-13", periods=40).repeat(10))
    report = audit(frame[:300], "y", test=frame[200:].assign(day=None, a=None), quick=True)
    (overlap,) = (finding for finding in report.findings if finding.kind == "overlap")
    assert overlap.evidence.startswith("100 of the 200 test rows")

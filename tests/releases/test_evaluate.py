import pytest

from leakgauge import evaluate
from tests.synthesis.tables import visits


def test_a_shuffled_copy_is_found_and_fresh_people_are_not():
    real = visits()
    (finding,) = evaluate(real, real.sample(frac=1, random_state=0)).findings
    assert (finding.kind, finding.severity) == ("copies", "leak")
    assert finding.effect == pytest.approx(1 - real.duplicated(keep=False).mean())
    for seed in range(1, 6):
        report = evaluate(real, visits(seed=seed))
        assert not report.leaks
    assert "Not looked for: near copies" in repr(report)

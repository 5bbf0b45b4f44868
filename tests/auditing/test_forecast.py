import numpy as np
import pytest
from sklearn.metrics import r2_score, roc_auc_score

from leakgauge.auditing.inflation.forecast import forecast_auc, forecast_score


def level_means(codes, y):
    return (np.bincount(codes, y) / np.bincount(codes).clip(1))[codes]


@pytest.mark.parametrize(
    ("rows", "levels", "expected"),
    [(4000, 5, 0.522), (4000, 50, 0.569), (4000, 200, 0.637), (4000, 1000, 0.800), (20000, 100, 0.544)],
)
def test_reference_values(rows, levels, expected):
    counts = np.bincount(np.random.default_rng(0).integers(0, levels, rows))
    assert forecast_auc(counts, 0.3) == pytest.approx(expected, abs=0.003)


def test_extremes():
    assert forecast_auc([1] * 50, 0.1) == pytest.approx(1)
    assert forecast_auc([1_000_000], 0.3) == pytest.approx(0.5, abs=0.001)
    # Levels of two rows: a positive row has 1/2 or 1, a negative row 0 or 1/2, and a quarter of the pairs tie.
    assert forecast_auc([2, 2, 0], 0.5) == pytest.approx(0.875)
    assert forecast_score([1] * 50, "regression") == 1
    assert forecast_score([50, 0], "regression") == 0


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_simulation_on_skewed_counts(seed):
    rng = np.random.default_rng(seed)
    codes = np.unique(rng.zipf(1.2, 60_000), return_inverse=True)[1]
    counts, shares = np.bincount(codes), rng.dirichlet([5, 5, 5])
    classes, numbers = rng.choice(3, len(codes), p=shares), rng.normal(size=len(codes))
    aucs = [roc_auc_score(classes == code, level_means(codes, classes == code)) for code in range(3)]
    assert forecast_score(counts, "binary", [1 - shares[0], shares[0]]) == pytest.approx(aucs[0], abs=0.01)
    assert forecast_score(counts, "multiclass", shares) == pytest.approx(np.mean(aucs), abs=0.01)
    r2 = r2_score(numbers, level_means(codes, numbers))
    assert forecast_score(counts, "regression") == pytest.approx(r2, abs=0.01)

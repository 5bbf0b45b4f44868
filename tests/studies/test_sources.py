import gzip
import hashlib

import numpy as np
import pandas as pd
import pytest

from leakgauge.data import pmlb_cache
from leakgauge.data.adult import load_adult
from leakgauge.data.sources.adult import adult
from leakgauge.data.sources.synthetic import noise
from leakgauge.data.sources.table import pmlb, table
from leakgauge.errors import InputError

CONTENT = b"a\tb\ttarget\n" + b"1\t\t0\n2\t5\t1\n" * 20


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Point the pmlb package at a local file, through the one function that finds its address."""
    (tmp_path / "served.tsv.gz").write_bytes(gzip.compress(CONTENT))

    def serve(answer=f"{str(tmp_path / 'served.tsv.gz')!r}"):
        patch = f"import pmlb.pmlb, time; pmlb.pmlb.get_dataset_url = lambda *_: {answer}; "
        monkeypatch.setattr(pmlb_cache, "FETCH", patch + fetch)

    fetch = pmlb_cache.FETCH
    serve()
    return serve


def test_a_half_written_cache_file_is_fetched_again_and_blanks_are_kept(hub, tmp_path):
    cached = tmp_path / "cache/iris/iris.tsv.gz"
    cached.parent.mkdir(parents=True)
    cached.write_bytes(gzip.compress(CONTENT)[:-9])
    sample = pmlb(0, path=str(pmlb_cache.cached_file("iris", tmp_path / "cache", 60)))
    assert len(sample.development.y) + len(sample.holdout.y) == 40


@pytest.mark.parametrize(
    ("answer", "timeout", "message"), [("time.sleep(60)", 1, "within 1 s"), ("1 / 0", 60, "ZeroDivisionError")]
)
def test_a_download_that_hangs_or_fails_leaves_no_file(hub, tmp_path, answer, timeout, message):
    hub(answer)
    with pytest.raises(InputError, match=f"pmlb:iris .* could not be downloaded.*{message}"):
        pmlb_cache.cached_file("iris", tmp_path / "cache", timeout)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_cached_file_is_held_to_its_checksum(tmp_path):
    cached = tmp_path / "iris/iris.tsv.gz"
    cached.parent.mkdir()
    cached.write_bytes(gzip.compress(CONTENT))
    assert pmlb_cache.cached_file("iris", tmp_path, 1, hashlib.sha256(CONTENT).hexdigest()) == cached
    with pytest.raises(InputError, match="correct the sha256 key"):
        pmlb_cache.cached_file("iris", tmp_path, 1, "0" * 64)
    pmlb_cache.cached_file("iris", tmp_path, 1)
    cached.write_bytes(gzip.compress(CONTENT + b"3\t3\t0\n"))
    with pytest.raises(InputError, match="to accept it"):
        pmlb_cache.cached_file("iris", tmp_path, 1)


def test_adult_is_whole():
    rows = load_adult()
    assert rows["income"].value_counts().to_dict() == {"<=50K": 37155, ">50K": 11687}
    assert (rows["native-country"] == "?").sum() == 857


def test_a_file_with_the_other_class_as_1_gives_the_shipped_sample(tmp_path):
    rows = load_adult()
    flipped = rows[["native-country", "age"]].assign(target=(rows["income"] == "<=50K").astype(int))
    flipped.to_csv(tmp_path / "adult.csv", sep=";", index=False)
    ours = adult(3, columns=["native-country"], numbers=["age"], noise_levels=9).holdout
    theirs = table(
        3, path=str(tmp_path / "adult.csv"), target="Target", positive=0, numbers=["age"], noise_levels=9
    ).holdout
    assert np.array_equal(ours.y, theirs.y)
    assert np.array_equal(ours.numbers, theirs.numbers)
    pd.testing.assert_frame_equal(ours.levels.astype(str), theirs.levels.astype(str))


def test_counts_can_be_equal_or_skewed():
    equal, skewed = (
        noise(0, rows=4000, levels=100, **shape).development.levels["level"].value_counts(sort=False)
        for shape in [{"equal_counts": True}, {"skew": 1}]
    )
    assert set(equal) == {40}
    assert skewed[0] / skewed[1] == pytest.approx(2, rel=0.15)

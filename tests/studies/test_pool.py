import pytest

from leakgauge.atomic import atomic_path
from leakgauge.studies.engine.pool import JobError, WorkerPool


@pytest.fixture
def pool():
    pool = WorkerPool(1)
    yield pool
    pool.close()


def test_a_worker_survives_errors_and_printing(pool, tmp_path):
    with pytest.raises(JobError, match="ZeroDivisionError") as caught:
        pool.call("operator:truediv", 1, 0)
    assert "Traceback" in caught.value.details
    pool.call("builtins:print", "noise on standard output")
    pool.call("os:mkdir", tmp_path / "made")
    assert (tmp_path / "made").is_dir()


def test_a_call_that_always_kills_its_worker_fails_and_the_pool_goes_on(pool, tmp_path):
    with pytest.raises(JobError, match="died 3 times, last with status 7"):
        pool.call("os:_exit", 7)
    pool.call("os:mkdir", tmp_path / "made")
    assert (tmp_path / "made").is_dir()


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    def write_half():
        with atomic_path(tmp_path / "file") as partial:
            partial.write_text("ha")
            raise OSError("disk full")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]

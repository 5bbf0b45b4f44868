import os
import subprocess
import sys

import pytest


def test_a_reader_that_leaves_causes_no_traceback(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "leakgauge", "init"], cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("command", [[], ["audit"], ["check"], ["synth"]])
def test_help_imports_no_numerical_library(command):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "leakgauge", *command, "--help"], capture_output=True, text=True
    )
    assert done.stdout.startswith("usage: leakgauge")
    assert "numpy" not in done.stderr

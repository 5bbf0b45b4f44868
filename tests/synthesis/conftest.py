import numpy as np
import pytest

from leakgauge.cli import main
from leakgauge.studies.synthesis.noise import SeededNoise


@pytest.fixture
def use_noise(monkeypatch):
    """Make the public interface repeatable, which no argument can: replace its noise, and seed its rows."""
    make_generator = np.random.default_rng
    monkeypatch.setattr(np.random, "default_rng", lambda seed=0: make_generator(seed))
    return lambda noise: monkeypatch.setattr("leakgauge.synthesis.synthesize.SecureNoise", lambda: noise)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, use_noise):
    """Run a command line in a fresh folder with seeded noise, and return its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    use_noise(SeededNoise(0))
    return lambda line: (main(line.split()), *capsys.readouterr())

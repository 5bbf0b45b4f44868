import importlib
import inspect
import sys

import pytest

from leakgauge import encoders, loading
from leakgauge.errors import InputError
from leakgauge.studies.engine.digests import CodeIndex

FILES = {
    "__init__.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from toy.lazy import Lazy\n",
    "main.py": 'import numpy\nDATA_FILES = ("data.txt",)\ndef run():\n    """Runs."""\n    from . import near\n',
    "near.py": "import toy.far\n",
    "far.py": "VALUE = 1\n",
    "lazy.py": "class Lazy: ...\n",
    "whole.py": "import toy\n",
    "data.txt": "one",
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    (tmp_path / "toy").mkdir()
    for name, text in FILES.items():
        (tmp_path / "toy" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    importlib.invalidate_caches()
    return tmp_path / "toy"


@pytest.mark.parametrize(
    ("reference", "file", "old", "new", "changes"),
    [
        ("toy.main:run", "main.py", "Runs.", "Runs at last.", False),
        ("toy.main:run", "far.py", "VALUE = 1", "# Why.\nVALUE = (\n    1\n)", False),
        ("toy.main:run", "lazy.py", "...", "x = 1", False),
        ("toy.main:run", "far.py", "1", "2", True),
        ("toy.main:run", "data.txt", "one", "two", True),
        ("toy:Lazy", "lazy.py", "...", "x = 1", True),
        ("toy.whole:toy", "lazy.py", "...", "x = 1", True),
        ("toy:Lazy", "far.py", "1", "2", False),
    ],
)
def test_a_digest_follows_behaviour_through_imports(toy, tmp_path, reference, file, old, new, changes):
    def digest():
        index = CodeIndex(tmp_path / "cache.json")
        code = index.code([reference])
        index.save()
        return code.digest

    before = digest()
    (toy / file).write_text(FILES[file].replace(old, new))
    assert (digest() != before) == changes
    assert "toy" not in sys.modules


@pytest.mark.parametrize("name", encoders.__all__)
def test_an_encoders_public_name_leads_to_its_module(name):
    files = [state[0] for state in CodeIndex().code([f"leakgauge.encoders:{name}"]).states]
    assert inspect.getfile(getattr(encoders, name)) in files
    assert name == "PartsEncoder" or inspect.getfile(encoders.PartsEncoder) not in files


@pytest.mark.parametrize("second", ["twin.py", "other.py"])
def test_two_files_of_one_name_are_refused_whether_named_or_imported(tmp_path, monkeypatch, second):
    monkeypatch.setattr(loading, "_FOLDERS", set())
    monkeypatch.setattr(sys, "path", list(sys.path))
    for folder in ["one", "two"]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "twin.py").write_text("VALUE = 1")
    (tmp_path / "two/other.py").write_text("from twin import VALUE")
    index = CodeIndex()
    index.code([f"{tmp_path}/one/twin.py:VALUE"])
    with pytest.raises(InputError, match="both the module 'twin'"):
        index.code([f"{tmp_path}/two/{second}:VALUE"])


def test_libraries_count_by_version(toy):
    assert CodeIndex().code(["toy.main:run"]).versions["numpy"] == importlib.metadata.version("numpy")


def test_an_edit_after_planning_is_noticed_even_if_undone(toy):
    code = CodeIndex().code(["toy.main:run"])
    code.require_unchanged()
    (toy / "far.py").unlink()
    (toy / "far.py").write_text(FILES["far.py"])
    with pytest.raises(InputError, match=r"far\.py changed during the run"):
        code.require_unchanged()


def test_broken_code_names_its_line(toy):
    (toy / "far.py").write_text("\ndef (")
    with pytest.raises(InputError, match=r"far\.py, line 2"):
        CodeIndex().code(["toy.main:run"])

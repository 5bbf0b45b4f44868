"""A cache of PMLB data sets that holds only whole files.

The pmlb package has no time-out and no checksum, and trusts whatever it finds in its cache. So it downloads in a
process that can be stopped, into a scratch folder, and a file's SHA-256 is recorded when it is first seen whole.
"""

import gzip
import hashlib
import re
import stat
import subprocess
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

from leakgauge.atomic import write_text
from leakgauge.errors import InputError

FETCH = "import pmlb, sys; pmlb.fetch_data(sys.argv[1], local_cache_dir=sys.argv[2], dropna=False)"


def cached_file(name: str, cache: Path, timeout: float, sha256: str | None = None) -> Path:
    """The data set's file, downloaded if it is missing or cut short. `sha256` is of the uncompressed content."""
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise InputError(f"{name!r} is not the name of a PMLB data set")
    path = cache / name / f"{name}.tsv.gz"
    record = path.with_suffix(".sha256")
    found = _content_hash(path)
    if found is None:
        _download(name, path, timeout)
        found = _content_hash(path)
    expected = sha256 or (record.read_text().strip() if record.exists() else None)
    if expected and found != expected:
        remedy = "correct the sha256 key" if sha256 else f"delete {record} to accept it"
        raise InputError(f"{path} has SHA-256 {found}, not {expected}; delete it to download it again, or {remedy}")
    if not expected and path.parent.stat().st_mode & stat.S_IWUSR:  # a shared cache may be read-only
        with suppress(OSError):
            write_text(record, f"{found}\n")
    return path


def _content_hash(path: Path) -> str | None:
    """None unless the file is there, and passes gzip's own length and CRC checks."""
    try:
        with gzip.open(path) as file:
            content_hash = hashlib.file_digest(file, "sha256").hexdigest()
            return content_hash if file.tell() else None
    except (OSError, EOFError, zlib.error):
        return None


def _download(name: str, path: Path, timeout: float) -> None:
    problem = f"pmlb:{name} is {'damaged at' if path.exists() else 'not at'} {path}, and could not be downloaded"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            command = [sys.executable, "-c", FETCH, name, scratch]
            subprocess.run(command, capture_output=True, text=True, timeout=timeout, check=True)
            (Path(scratch) / name / path.name).replace(path)
    except subprocess.TimeoutExpired:
        raise InputError(f"{problem} within {timeout:g} s (pmlb.timeout)") from None
    except subprocess.CalledProcessError as error:
        raise InputError(f"{problem}: {error.stderr.strip().rpartition(chr(10))[2][:200]}") from None
    except OSError as error:
        raise InputError(f"{problem}: {error}") from None

"""Column names as people type them."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from leakgauge.errors import InputError

LISTED = 12
POOLED_TEXT = "(other)"
"""What a release writes in place of levels that are too rare to publish."""


def find_column(name: object, columns: Iterable[str], role: str = "column") -> str:
    """The column that `name` means, whatever its letter case or spacing; otherwise an error with the nearest name."""
    wanted, names = str(name), list(columns)
    if wanted in names:
        return wanted
    same = [column for column in names if _plain(column) == _plain(wanted)]
    if len(same) == 1:
        return same[0]
    by_plain = {_plain(column): column for column in names}
    near = same or [by_plain[match] for match in difflib.get_close_matches(_plain(wanted), by_plain, n=1)]
    hint = f"did you mean {' or '.join(map(repr, near))}?" if near else f"the columns are {listed(names)}"
    raise InputError(f"the {role} {wanted!r} is not in the table; {hint}")


def require_distinct(names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"duplicate column names in the header: {listed(repeated)}; give each column its own name")


def listed(names: Iterable[object]) -> str:
    """The first few names, quoted so that control characters cannot reach a terminal."""
    quoted = [repr(str(name)[:80]) for name in names]
    return ", ".join(quoted[:LISTED]) + (f" and {len(quoted) - LISTED:,} more" if quoted[LISTED:] else "")


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()

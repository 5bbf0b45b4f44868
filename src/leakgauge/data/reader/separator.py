"""Which character separates the cells of a text file, judged from its first lines."""

import re
from collections import Counter
from itertools import groupby

from leakgauge.data.grammar.numbers import is_number
from leakgauge.data.reader.header import TOP_ROWS

MARKS = "\t,;|"
"""In order of preference."""
TOP_CHARACTERS = 200_000
# A comma before a space is prose, and no sign that a line was cut in the wrong places.
_INNER_MARK = re.compile(r"[\t;|]|,(?! )")


def top_lines(text: str) -> list[str]:
    """The first lines that hold anything, with quoted text emptied."""
    lines = re.sub(r'"[^"]*"', '""', text[:TOP_CHARACTERS]).split("\n")
    whole = lines if len(text) <= TOP_CHARACTERS else lines[:-1] or lines
    return [line for line in whole[:TOP_ROWS] if line.strip()]


def split(line: str, separator: str) -> list[str]:
    return list(filter(None, line.split(" "))) if separator == " " else line.split(separator)


def find_separator(lines: list[str]) -> str:
    """The mark that the header shares with the most rows. Of two such, the one that leaves cleaner cells."""
    marked = [line for line in lines if any(mark in line for mark in MARKS)]
    runs = {mark: max((sum(run) for _, run in groupby(mark in line for line in marked)), default=0) for mark in MARKS}
    rivals = [mark for mark in MARKS if runs[mark] == max(runs.values())]
    best = min(rivals, key=lambda mark: _untidiness(marked, mark)[0]) if rivals[1:] else rivals[0]
    return " " if _is_spaced([line for line in lines if not line.startswith("#")], best) else best


def _untidiness(lines: list[str], separator: str) -> tuple[int, int]:
    """How many cells still hold a mark, and how few are numbers."""
    cells = [cell.strip() for line in lines for cell in split(line, separator)]
    numeric = is_number(cells)
    marked = sum(bool(_INNER_MARK.search(cell)) for cell, number in zip(cells, numeric, strict=True) if not number)
    return marked, -int(numeric.sum())


def _is_spaced(lines: list[str], rival: str) -> bool:
    """Spaces separate if they cut nearly every line alike, and the header has no other mark."""
    if len(lines) < 2 or any(mark in lines[0] for mark in MARKS):
        return False
    width, alike = Counter(len(split(line, " ")) for line in lines[1:]).most_common(1)[0]
    if width < 2 or alike < 0.9 * (len(lines) - 1):
        return False
    marked, numbers = _untidiness(lines, " ")
    if sum(rival in line for line in lines) > len(lines) / 2 and (marked or any(f"{rival} " in line for line in lines)):
        return False
    # Two words in every line may as well be one column of names.
    return width > 2 or numbers < 0 or '"' in lines[0]

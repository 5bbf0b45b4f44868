"""Draw the parts out of structured values."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.levels import Factor, factorize, look_up
from leakgauge.encoders.core.base import Encoder
from leakgauge.encoders.core.inputs import Columns
from leakgauge.errors import InputError

_LETTER = r"[^\W\d_]"
_NUMBERS = re.compile(r"-?\d+|\.\d+")
"""The point stays with the fraction, or 1.05 and 1.5 would have the same parts."""


class PartsEncoder(Encoder):
    """Split each value into parts, a column of text for each, to be encoded by the next step of a pipeline.

    By default the parts are the runs of letters and of digits, so `A1` gives `A` and `1`. A part that a value does
    not have is `None`. Fitted on a table of numbers, such as the date 20240331, it gives numbers and NaN, unless a
    `separator` is set: 1.05 and 1.5 would then have the same parts.

    Without a pattern, the training value with the most parts sets their number, and further parts are dropped.

    Parameters
    ----------
    pattern : str or re.Pattern, optional
        Searched for in each value. Each group is a part, and a named group names it.
    separator : str, optional
        Split at this text instead.

    Examples
    --------
    >>> PartsEncoder().fit_transform(["A1", "B20"]).tolist()
    [['A', '1'], ['B', '20']]
    """

    def __init__(self, *, pattern: str | re.Pattern[str] | None = None, separator: str | None = None) -> None:
        self.pattern = pattern
        self.separator = separator

    def _fit(self, table: Columns) -> None:
        self._fit_transform(table)

    def _fit_transform(self, table: Columns) -> Any:
        self._expression = self._compile()
        factors = [factorize(column) for column in table.columns]
        self._numeric = not self.separator and all(map(_holds_numbers, factors))
        parts = [self._split(factor) for factor in factors]
        self.n_parts_ = [max(map(len, column), default=0) or 1 for column in parts]
        if self._expression:
            for position, column in enumerate(parts):
                if column and not any(column):
                    name = table.names[position] if table.names else position
                    raise InputError(f"The pattern {self._expression.pattern!r} matches no value of column {name!r}.")
            self.n_parts_ = [self._expression.groups for _ in parts]
        return self._arrange(factors, parts)

    def _transform(self, table: Columns) -> Any:
        factors = [factorize(column) for column in table.columns]
        return self._arrange(factors, [self._split(factor) for factor in factors])

    def _compile(self) -> re.Pattern[str] | None:
        if self.separator is not None and (not isinstance(self.separator, str) or not self.separator):
            raise InputError(f"separator must be some text, not {self.separator!r}.")
        if self.pattern is None:
            return None
        if self.separator is not None:
            raise InputError("Give a pattern or a separator, not both.")
        try:
            expression = re.compile(self.pattern)
        except (re.error, TypeError) as error:
            raise InputError(f"pattern is not a regular expression: {error}.") from None
        if not expression.groups:
            raise InputError(r"pattern needs a group in parentheses for each part, as in ([A-Z]+)(\d+).")
        return expression

    def _split(self, factor: Factor) -> list[list[str]]:
        """The parts of each level but the missing one."""
        texts = factor.levels.text().to_pylist()
        if self._expression:
            return [list(match.groups()) if match else [] for match in map(self._expression.search, texts)]
        if self.separator:
            return [text.split(self.separator) for text in texts]
        return list(map((_NUMBERS if self._numeric else _runs(texts)).findall, texts))

    def _arrange(self, factors: list[Factor], parts: list[list[list[str]]]) -> NDArray[Any]:
        blocks = []
        for factor, column, width in zip(factors, parts, self.n_parts_, strict=True):
            block: NDArray[Any] = np.full((len(factor.levels), width), None, dtype=object)
            for place in range(width):
                block[: len(column), place] = [level[place] or None if place < len(level) else None for level in column]
            if self._numeric:
                block = pd.to_numeric(block.ravel(), errors="coerce").astype(np.float64).reshape(block.shape)
            blocks.append(look_up(block, factor.codes))
        return np.hstack(blocks) if len(blocks) > 1 else blocks[0]

    def _output_names(self, names: list[str]) -> list[str]:
        named = {group - 1: name for name, group in self._expression.groupindex.items()} if self._expression else {}
        return [
            f"{name}_{named.get(place, place)}"
            for name, width in zip(names, self.n_parts_, strict=True)
            for place in range(width)
        ]


def _runs(texts: list[str]) -> re.Pattern[str]:
    """Digits, or letters with their accents and vowel signs, which `re` does not count as letters."""
    marks = sorted(sign for sign in set("".join(texts)) if unicodedata.category(sign).startswith("M"))
    return re.compile(rf"\d+|(?:{'|'.join([_LETTER, *marks])})+")


def _holds_numbers(factor: Factor) -> bool:
    """Whether the levels are numbers, and short enough that a float keeps every digit."""
    values = factor.levels.values()[: len(factor.levels.keys)]
    numeric = pd.api.types.infer_dtype(values) in ("integer", "floating", "mixed-integer-float")
    return numeric and bool(np.abs(values.astype(np.float64)).max(initial=0) < 2**53)

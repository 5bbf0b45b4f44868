"""One release, whatever the method: count the rows, learn the columns, generate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from leakgauge.data.names import POOLED_TEXT
from leakgauge.errors import InputError
from leakgauge.synthesis.columns.cells import Cells
from leakgauge.synthesis.columns.discovery import discover
from leakgauge.synthesis.columns.domain import POOLED, Domain, Values
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.schema import Declaration, Schema

COUNT_SHARE = 0.01
LEAST_SIGMAS = 12, 30
"""The fewest rows, in units of the noise on a column given an equal share: if levels are declared, and if not."""
LEAST_ROWS = 20


class Method(Protocol):
    def __call__(
        self,
        domains: Sequence[Domain],
        private: Sequence[Values],
        target: int | None,
        *,
        noisy_rows: int,
        rows: int,
        budget: Budget,
        rng: np.random.Generator,
    ) -> list[Values]: ...


@dataclass(frozen=True)
class Synthetic:
    domains: list[Domain]
    columns: list[Values]
    noisy_rows: int

    @property
    def notes(self) -> list[str]:
        """What the owner should know. Like everything here, it comes from the noisy results alone."""
        notes = []
        for domain, values in zip(self.domains, self.columns, strict=True):
            pooled = np.mean(values.levels == POOLED)
            if domain.empty:
                notes.append(f"{domain.name!r} is left blank: none of its values is common enough to learn privately")
            elif pooled:
                notes.append(
                    f"{domain.name!r} is {POOLED_TEXT} in {pooled:.0%} of rows: those levels are too rare to learn"
                )
        return notes


def release(
    table: pd.DataFrame,
    method: Method,
    budget: Budget,
    rng: np.random.Generator,
    *,
    target: str | None = None,
    schema: Schema | None = None,
    rows: int | None = None,
    separator: str | None = None,
) -> Synthetic:
    """`rng` draws synthetic rows from what is already public, and has no part in the guarantee.

    `separator` is that of a text file, whose columns share a decimal mark.
    """
    names = list(table.columns)
    declared = schema.arranged(names) if schema else [Declaration(name) for name in names]
    noisy_rows = int(budget.histogram("number of rows", np.array([len(table)]), COUNT_SHARE).counts[0])
    _require_enough_rows(noisy_rows, declared, budget)
    position = None if target is None else names.index(target)
    domains, private = discover(
        [Cells.of(table[name]) for name in names], declared, position, noisy_rows, budget, separator
    )
    advice = f"common enough to learn at epsilon {budget.epsilon:g}; declare levels in a schema, or raise epsilon"
    if position is not None and not domains[position].varies:
        raise InputError(f"fewer than two values of the target {target!r} are {advice}")
    if all(domain.empty for domain in domains):
        raise InputError(f"no value of any column is {advice}")
    columns = method(domains, private, position, noisy_rows=noisy_rows, rows=rows or noisy_rows, budget=budget, rng=rng)
    return Synthetic(domains, columns, noisy_rows)


def _require_enough_rows(noisy_rows: int, declared: Sequence[Declaration], budget: Budget) -> None:
    undeclared = all(column.levels is None and column.high is None for column in declared)
    needed = max(math.ceil(LEAST_SIGMAS[undeclared] * budget.scale(1 / len(declared))), LEAST_ROWS)
    if noisy_rows < needed:
        raise InputError(
            f"the table is too small for epsilon {budget.epsilon:g}: its noisy count is {max(noisy_rows, 0):,} rows, "
            f"and {len(declared)} column{'s need' if declared[1:] else ' needs'} about {needed:,}. "
            f"Raise epsilon, {'declare a schema, ' * undeclared}or drop columns"
        )

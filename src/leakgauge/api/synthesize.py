"""Private synthetic tables."""

import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from leakgauge.data.names import find_column
from leakgauge.synthesis.columns.output import as_text, as_typed
from leakgauge.synthesis.destination import is_parquet, require_destination, write_release
from leakgauge.synthesis.marginals import generator as marginals
from leakgauge.synthesis.pipeline import Method, Synthetic, release
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.privacy.ledger import ledger
from leakgauge.synthesis.privacy.noise import SecureNoise
from leakgauge.synthesis.request import DEFAULT_DELTA, TABPE_ROWS, Request
from leakgauge.synthesis.schema import Schema
from leakgauge.synthesis.schema_file import load_schema
from leakgauge.synthesis.source import Source, read_source
from leakgauge.synthesis.tabpe import generator as tabpe

SchemaSource: TypeAlias = Schema | Mapping[str, Any] | str | os.PathLike[str]

METHODS: Mapping[str, Method] = {"default": marginals.generate, "tabpe": tabpe.generate}


def synthesize(
    frame: Any,
    epsilon: float,
    *,
    target: Hashable | None = None,
    rows: int | None = None,
    schema: SchemaSource | None = None,
    delta: float = DEFAULT_DELTA,
    method: str = "default",
) -> pd.DataFrame:
    """A synthetic table that is (`epsilon`, `delta`)-differentially private for adding or removing one row.

    `frame` is a pandas or polars DataFrame, or a path. `target` names the column that models will predict, whose
    relations to the others are kept best. `rows` defaults to a noisy count of the real ones. `schema`, a file or a
    mapping, declares public types, bounds and levels; what it leaves out is learned from the same budget.

    The ledger is in `.attrs["ledger"]`. There is no seed: each call is a new release, and their costs add up.

    >>> from leakgauge.data.adult import load_adult
    >>> synthesize(load_adult(), epsilon=1, target="income", rows=1000).shape
    (1000, 15)
    """
    source, made, record = _release(frame, Request(epsilon, delta, rows, method), target, schema)
    table = _typed(made, source).set_axis(source.labels, axis=1)
    table.attrs["ledger"] = record
    return table


def synthesize_file(path: Path, out: Path, request: Request, target: str | None, schema: Path | None) -> dict[str, Any]:
    """Write the table and its ledger, and return the ledger."""
    require_destination(out, filter(None, (path, schema)))
    source, made, record = _release(path, request, target, schema)
    table = _typed(made, source) if is_parquet(out) else _frame(made, map(as_text, made.domains, made.columns))
    write_release(table, record, out, source.separator)
    return record


def _release(
    data: Any, request: Request, target: Hashable | None, schema: SchemaSource | None
) -> tuple[Source, Synthetic, dict[str, Any]]:
    declared = None if schema is None else load_schema(schema)
    source = read_source(data, names_confirmed=declared is not None)
    if declared:  # before a message about the target can quote a header that is really a row
        declared.arranged(list(source.table.columns))
    name = None if target is None else find_column(target, source.table.columns, "target")
    budget = Budget(float(request.epsilon), float(request.delta), SecureNoise())
    rows = request.rows or (TABPE_ROWS if request.method == "tabpe" else None)
    made = release(
        source.table, METHODS[request.method], budget, np.random.default_rng(), target=name, schema=declared, rows=rows
    )
    return source, made, ledger(budget, method=request.method, noisy_rows=made.noisy_rows, notes=made.notes)


def _typed(made: Synthetic, source: Source) -> pd.DataFrame:
    return _frame(made, map(as_typed, made.domains, made.columns, source.table.dtypes))


def _frame(made: Synthetic, columns: Iterable[pd.Series]) -> pd.DataFrame:
    return pd.DataFrame({domain.name: column for domain, column in zip(made.domains, columns, strict=True)})

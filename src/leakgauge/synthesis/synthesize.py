"""Private synthetic tables."""

import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from leakgauge.data.table import Table
from leakgauge.synthesis.columns.output import as_text, as_typed
from leakgauge.synthesis.destination import is_parquet, require_destination, write_release
from leakgauge.synthesis.marginals import generator as marginals
from leakgauge.synthesis.options import DEFAULT_DELTA, TABPE_ROWS, ReleaseOptions
from leakgauge.synthesis.pipeline import Method, Synthetic, release
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.privacy.ledger import ledger
from leakgauge.synthesis.privacy.noise import SecureNoise
from leakgauge.synthesis.schema import Schema
from leakgauge.synthesis.schema_file import load_schema
from leakgauge.synthesis.source import read_source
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
    sheet: str | None = None,
) -> pd.DataFrame:
    """A synthetic table that is (`epsilon`, `delta`)-differentially private for adding or removing one row.

    There is no seed: each call is a new release, and their costs add up.

    Parameters
    ----------
    frame : DataFrame, str or path-like
        A pandas or polars frame, or a file.
    epsilon : float
        The privacy budget. Smaller is more private and less accurate; 1 is usual.
    target : str, optional
        The column that models will predict. Its relations to the others are kept best.
    rows : int, optional
        How many rows to make. By default, a noisy count of the real ones; 1,000 for `"tabpe"`.
    schema : mapping, str or path-like, optional
        Public types, bounds and levels. What it leaves out is learned from the same budget.
    delta : float, default=1e-9
        The guarantee's δ.
    method : {"default", "tabpe"}, default="default"
        The generator.
    sheet : str, optional
        The sheet to read. Needed if a workbook has several.

    Returns
    -------
    pandas.DataFrame
        The synthetic rows, with the ledger of the privacy spent in `.attrs["ledger"]`.

    Raises
    ------
    InputError
        If the table cannot be read, or is too small for `epsilon`.

    See Also
    --------
    evaluate : Compare a release with the real rows.

    Examples
    --------
    >>> from leakgauge.data.adult import load_adult
    >>> synthesize(load_adult(), epsilon=1, target="income", rows=1000).shape
    (1000, 15)
    """
    source, made, record = _release(frame, ReleaseOptions(epsilon, delta, rows, method), target, schema, sheet)
    table = _typed(made, source).set_axis(frame.columns if isinstance(frame, pd.DataFrame) else source.names, axis=1)
    table.attrs["ledger"] = record
    return table


def synthesize_file(
    path: str, out: Path, options: ReleaseOptions, target: str | None, schema: Path | None, sheet: str | None
) -> dict[str, Any]:
    """Write the table and its ledger, and return the ledger."""
    require_destination(out, [Path(os.path.expanduser(name)) for name in (path, schema) if name])  # noqa: PTH111
    source, made, record = _release(path, options, target, schema, sheet)
    table = _typed(made, source) if is_parquet(out) else _frame(made, map(as_text, made.domains, made.columns))
    write_release(table, record, out, source.origin.separator)
    return record


def _release(
    data: Any, options: ReleaseOptions, target: Hashable | None, schema: SchemaSource | None, sheet: str | None
) -> tuple[Table, Synthetic, dict[str, Any]]:
    declared = None if schema is None else load_schema(schema)
    source = read_source(data, sheet, names_confirmed=declared is not None)
    if declared:  # before a message about the target can quote a header that is really a row
        declared.arranged(source.names)
    budget = Budget(float(options.epsilon), float(options.delta), SecureNoise())
    made = release(
        source.cells,
        METHODS[options.method],
        budget,
        np.random.default_rng(),
        target=None if target is None else source.find(target, "target"),
        schema=declared,
        rows=options.rows or (TABPE_ROWS if options.method == "tabpe" else None),
        separator=source.origin.separator,
    )
    return source, made, ledger(budget, method=options.method, noisy_rows=made.noisy_rows, notes=made.notes)


def _typed(made: Synthetic, source: Table) -> pd.DataFrame:
    return _frame(made, map(as_typed, made.domains, made.columns, source.cells.dtypes))


def _frame(made: Synthetic, columns: Iterable[pd.Series]) -> pd.DataFrame:
    return pd.DataFrame({domain.name: column for domain, column in zip(made.domains, columns, strict=True)})

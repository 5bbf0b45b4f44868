"""Leaks of each kind, planted in a real table at a chosen strength. The target is the column `y`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Plant:
    name: str
    table: pd.DataFrame
    kinds: tuple[str, ...]
    """The findings that count as right."""
    columns: tuple[str, ...] = ()
    note_counts: bool = False


def plants(table: pd.DataFrame, is_regression: bool, seed: int) -> Iterator[Plant]:
    rng, rows = np.random.default_rng(seed), len(table)
    table = table.reset_index(drop=True)
    height = table["y"] if is_regression else pd.Series(pd.factorize(table["y"], sort=True)[0])
    signal = ((height.rank() - (rows + 1) / 2) / height.rank().std()).to_numpy()
    is_rare = (table["y"] == table["y"].value_counts().idxmin()).to_numpy()

    def proxy(name: str, note_counts: bool = False, **columns: object) -> Plant:
        return Plant(f"proxy: {name}", table.assign(**columns), ("proxy",), tuple(columns), note_counts)

    def blurred(noise: float) -> np.ndarray:
        return signal + noise * rng.normal(size=rows)

    yield proxy("a monotone function", planted=np.exp(signal) + rng.random(rows) * 1e-3)
    yield proxy("a noisy copy", True, planted=blurred(rng.choice([0.3, 0.6, 1.0])).round(3))
    for share in (0.3, 0.7):
        chosen = (signal > 0.5 if is_regression else is_rare) & (rng.random(rows) < share)
        yield proxy("filled in for some", planted=np.where(chosen, rng.normal(size=rows).round(2), np.nan))
        if not is_regression:
            yield proxy("a pure value", planted=np.where(chosen, "d", rng.choice(list("abc"), rows)))
    if is_regression:
        parts = rng.dirichlet([1, 1, 1], rows) * table["y"].to_numpy()[:, None]
        yield proxy("parts of a sum", **{f"planted_{place}": parts[:, place] for place in range(3)})
    else:
        cause = np.where(is_rare, rng.integers(4, size=rows), -1)
        yield proxy("any of four flags", **{f"planted_{place}": (cause == place) * 1 for place in range(4)})

    numbers = [name for name in table.select_dtypes("number") if name != "y" and table[name].nunique() > 20]
    for share, form in ((0.3, "exact"), (1.5, "exact"), (1.0, "with new IDs"), (1.0, "near")):
        copies = table.sample(frac=share, replace=share > 1, random_state=rng)
        if form == "near":
            copies = copies.assign(
                **{c: copies[c] + 0.02 * table[c].std() * rng.normal(size=len(copies)) for c in numbers}
            )
        joined = pd.concat([table, copies]).sample(frac=1, random_state=rng, ignore_index=True)
        joined = joined.assign(planted=[f"R{row}" for row in joined.index]) if form == "with new IDs" else joined
        yield Plant(f"duplicates: {form}", joined, ("duplicates",))

    for noise, form in ((0.2, "text"), (0.8, "number"), (1.4, "text")):
        entity = rng.permutation(rows)[blurred(noise).argsort().argsort() // rng.choice([5, 12])]
        names = entity if form == "number" else [f"P{number}" for number in entity]
        yield Plant("groups", table.assign(planted=names), ("groups",), ("planted",))

    for noise, form in ((0.3, "date"), (0.9, "text"), (0.6, "parts")):
        # Each of 60 weeks has its own level of the target.
        week = rng.permutation(60)[blurred(noise).argsort().argsort() * 60 // rows]
        day = pd.Series(pd.Timestamp("2021-06-01") + pd.to_timedelta(week * 7 + rng.integers(7, size=rows), "D"))
        columns = {"planted": day if form == "date" else day.dt.strftime("%Y-%m-%d")}
        if form == "parts":
            columns = {"planted_0": day.dt.year, "planted_1": day.dt.month, "planted_2": day.dt.day}
        yield Plant(f"time: {form}", table.assign(**columns), ("time",), tuple(columns))

    for noise in (1e-6, 0.7):
        in_order = table.iloc[blurred(noise).argsort()].assign(planted=np.arange(rows) + 1001)
        yield Plant("order", in_order.reset_index(drop=True), ("order",), ("planted",))

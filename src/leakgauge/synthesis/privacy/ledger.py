"""The record of what a release cost. It can be published with the table."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from leakgauge.synthesis.privacy.budget import Budget

LEDGER_VERSION = 1
NEIGHBOURS = "add or remove one row"


def ledger(budget: Budget, *, method: str, noisy_rows: int, notes: Sequence[str]) -> dict[str, Any]:
    """Plain JSON values, because pandas copies and serialises a frame's `attrs`."""
    return {
        "version": LEDGER_VERSION,
        "private": budget.private,
        "epsilon": budget.epsilon,
        "delta": budget.delta,
        "neighbours": NEIGHBOURS,
        "accounting": "zCDP; half of delta converts rho to epsilon, and the rest pays for the queries with a delta",
        "rho": budget.rho,
        "noise": "OpenDP, unseeded" if budget.private else "seeded or absent: NOT PRIVATE",
        "method": method,
        "noisy_rows": noisy_rows,
        "notes": list(notes),
        "queries": [asdict(query) for query in budget.queries],
    }

"""From a synthesis study's config to its arms."""

import math

from leakgauge.studies.config import Config, ConfigError, component, look_up, present
from leakgauge.studies.grid import Arm, Study, Sweep, TableStep

PACKAGE = "leakgauge.studies.synthesis"
REAL = "real"


def condition_of(epsilon: float) -> str:
    """NaN stands for real rows, which have no budget."""
    return REAL if math.isnan(epsilon) else f"epsilon_{epsilon:g}"


def build(name: str, entry: Config, seeds: range, config: Config) -> Study:
    key, ways = f"studies.{name}", entry.get("ways", 1)
    learner = look_up(config, "learners", entry.get("learner", "lightgbm"), f"{key}.learner")
    runs: dict[tuple[str, str], tuple[float, int]] = {}
    for group, run in present(entry["runs"]).items():
        for method in run["methods"]:
            takes_budget = "epsilon" in look_up(config, "methods", method, f"{key}.runs.{group}.methods").get(
                "takes", []
            )
            if takes_budget != ("epsilons" in run):
                problem = f"{method} needs a budget" if takes_budget else f"{method} takes no budget"
                raise ConfigError(f"{key}.runs.{group}.epsilons", problem)
            for epsilon in map(float, run.get("epsilons", [math.nan])):
                _, first_ways = runs.get(place := (condition_of(epsilon), method), (epsilon, ways))
                runs[place] = epsilon, max(first_ways, run.get("first_seed_ways", 1))
    if not runs:
        raise ConfigError(f"{key}.runs", "the study has no runs")
    arms = []
    for (condition, method), (epsilon, first_ways) in runs.items():
        parts = {
            "method": component(config["methods"][method], {"epsilon": epsilon}),
            "learner": component(learner, {}),
        }
        labels = {"method": method, "epsilon": epsilon}
        split = [(seeds, ways)] if first_ways == ways else [(seeds[:1], first_ways), (seeds[1:], ways)]
        arms += [Arm(condition, method, key, labels, some, parts, {"ways": order}) for some, order in split if some]
    budgets = {condition: epsilon for (condition, _), (epsilon, _) in runs.items() if condition != REAL}
    tables = (
        TableStep("statistics", f"{PACKAGE}.statistics:write_statistics", ("summary.csv", "shortfall.csv")),
        TableStep("claims", f"{PACKAGE}.claims:write_claims", ("tests.csv", "verdicts.csv")),
        TableStep("comparison", f"{PACKAGE}.comparison:write_comparison", ("comparison.csv",)),
    )
    sweeps = (Sweep("epsilon", "epsilon", budgets),) if len(budgets) > 1 else ()
    options = {"learner": entry.get("learner", "lightgbm")}
    return Study(name, "synthesis", entry.get("title", name), "synthesis", seeds, tuple(arms), tables, sweeps, options)

"""From an encoding study's config to its arms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from leakgauge.data.pmlb_cache import cached_file
from leakgauge.studies.component import Component
from leakgauge.studies.config import (
    Config,
    ConfigError,
    blaming,
    component,
    look_up,
    present,
    require_known,
    suggestion,
    validate,
)
from leakgauge.studies.grid import Arm, Study, Sweep, TableStep

PACKAGE = "leakgauge.studies.encoding"
COMMON_SETTINGS = ("data", "encoders", "learner", "folds")


@dataclass(frozen=True)
class Condition:
    key: str
    settings: dict[str, Any]
    own: tuple[str, ...]
    """The settings that it sets itself. Unlike those it inherits, each must have an effect."""


def build(name: str, entry: Config, seeds: range, config: Config) -> Study:
    key = f"studies.{name}"
    base = {"data": "noise", "learner": "lightgbm", "folds": 5, **present(entry.get("base"))}
    base.setdefault("encoders", entry.get("encoders", ["naive", "oof"]))
    for encoder in entry.get("encoders", []):
        look_up(config, "encoders", encoder, f"{key}.encoders")
    conditions, sweeps, aliases = _conditions(key, entry, base)
    options = named_analyses(key, entry, {title: title for title in conditions} | aliases)
    arms, idle = [], present(entry.get("base")).keys() - COMMON_SETTINGS
    for title, condition in conditions.items():
        own_arms, taken = _arms(title, condition, seeds, config)
        arms += [
            replace(arm, binary_for=f"{key}.anatomy") if title == options.get("anatomy") else arm for arm in own_arms
        ]
        idle -= taken
    if idle:
        raise ConfigError(f"{key}.base.{min(idle)}", "has no effect on any condition; remove it, or set it to null")
    options["published"] = entry.get("published", False)
    options["primary"] = next((title for title, found in conditions.items() if found.settings == base), None)
    options["learners"] = {title: found.settings["learner"] for title, found in conditions.items()}
    options["reference"] = entry.get("reference", "oof")
    if "reference" in entry:
        require_known(f"{key}.reference", "encoder", entry["reference"], dict.fromkeys(arm.name for arm in arms))
    files = ("summary.csv", "tests.csv", "matched.csv", "pooled.csv")
    tables = [
        TableStep("statistics", f"{PACKAGE}.statistics:write_statistics", files),
        TableStep("comparison", f"{PACKAGE}.comparison:write_comparison", ("comparison.csv",)),
        TableStep("times", f"{PACKAGE}.statistics:write_times", ("times.csv",)),
    ]
    if options.get("anatomy") in conditions:
        tables.append(TableStep("anatomy", f"{PACKAGE}.anatomy:write_anatomy", ("anatomy.csv", "anatomy_levels.csv")))
    if entry.get("forecast"):
        tables.append(TableStep("forecast", f"{PACKAGE}.forecast:write_forecast", ("forecast.csv",)))
    title, chapter = entry.get("title", name), entry.get("chapter", "general")
    return Study(name, "encoding", title, chapter, seeds, tuple(arms), tuple(tables), tuple(sweeps), options)


def _conditions(
    key: str, entry: Config, base: dict[str, Any]
) -> tuple[dict[str, Condition], list[Sweep], dict[str, str]]:
    """A sweep's point that equals an earlier one is an alias of that condition, so the base is computed once."""
    aliases: dict[str, str] = {}
    conditions: dict[str, Condition] = {}
    named = entry.get("conditions") or {}
    sweeps = []
    for name, sweep in present(entry.get("sweeps")).items():
        sweep = {"vary": name, "values": sweep} if isinstance(sweep, list) else sweep
        points = {}
        for value in sweep["values"]:
            own = {**present(sweep.get("with")), sweep["vary"]: value}
            validate(own, "settings", f"{key}.sweeps")
            title = re.sub(r"[^\w.-]", "_", f"{name}_{value}", flags=re.ASCII)
            if title in named and named[title] is None:
                continue
            aliases[title] = next((other for other, known in conditions.items() if known.settings == base | own), title)
            title = aliases[title]
            known = conditions.setdefault(title, Condition(f"{key}.sweeps.{name}", base | own, tuple(own)))
            if title in named or known.settings != base | own:
                raise ConfigError(f"{key}.sweeps.{name}", f"the name {title!r} is taken by another condition")
            points[title] = value
        if points:
            sweeps.append(Sweep(name, sweep["vary"], points))
    for name, own in present(named).items():
        conditions[name] = Condition(f"{key}.conditions.{name}", base | present(own), tuple(present(own)))
    if not conditions and not entry.get("base"):
        raise ConfigError(key, "the study has no conditions; give it a base, sweeps or conditions")
    return conditions or {"base": Condition(f"{key}.base", base, tuple(present(entry["base"])))}, sweeps, aliases


def _arms(name: str, condition: Condition, seeds: range, config: Config) -> tuple[list[Arm], set[str]]:
    """The condition's arms, and the settings that have an effect on them."""
    key, settings = condition.key, {**condition.settings, "fast_path": config.get("fast_path", True)}
    source, files = _source(key, settings, config)
    learner = look_up(config, "learners", settings["learner"], f"{key}.learner")
    encoders = {title: look_up(config, "encoders", title, f"{key}.encoders") for title in settings["encoders"]}
    taken = {setting for entry in [source, learner, *encoders.values()] for setting in entry.get("takes", [])}
    taken |= {*COMMON_SETTINGS, *(["sha256"] if files else [])}
    for setting in condition.own:
        if setting not in taken:
            raise ConfigError(f"{key}.{setting}", f"has no effect on data {settings['data']!r} with these encoders")
    arms = []
    for title, encoder in encoders.items():
        as_categories = encoder.get("as_categories", False)
        if as_categories and not learner.get("categories"):
            raise ConfigError(f"{key}.encoders", f"{title} needs a learner with its own categories, such as lightgbm")
        parts = {"source": source, "encoder": encoder, "learner": learner}
        components: dict[str, Component] = {role: component(entry, settings) for role, entry in parts.items()}
        cell = {"scope": encoder.get("scope", "in_fold"), "as_categories": as_categories, "folds": settings["folds"]}
        arms.append(Arm(name, title, key, {"condition": name, "encoder": title}, seeds, components, cell, files))
    return arms, taken


def _source(key: str, settings: Config, config: Config) -> tuple[Config, tuple[str, ...]]:
    """The data source's catalog entry, and the files whose content its cells depend on."""
    data, sources = settings["data"], present(config["sources"])
    if data in sources:
        return sources[data], ()
    if data.startswith("pmlb:"):
        cache, timeout = Path(config["pmlb"]["cache"]).expanduser(), config["pmlb"]["timeout"]
        with blaming(f"{key}.data"):
            path = cached_file(data.removeprefix("pmlb:"), cache, timeout, settings.get("sha256"))
        return {**sources["pmlb"], "params": {"path": str(path)}}, (str(path),)
    if not (path := Path(data).expanduser()).is_file():
        problem = f"{data!r} is not a file, a data source or pmlb:NAME{suggestion(data, sources)}"
        raise ConfigError(f"{key}.data", problem)
    return {**sources["file"], "params": {"path": str(path)}}, (str(path),)


def named_analyses(key: str, entry: Config, conditions: Mapping[str, str]) -> dict[str, Any]:
    """The study's options. `conditions` maps every name, aliases included, to the condition that is computed.

    A name that was dropped, or a number that a sweep no longer has, skips its analysis. Any other is a typo.
    """
    sweeps, named = entry.get("sweeps") or {}, entry.get("conditions") or {}

    def condition(name: str, option: str) -> str:
        point = re.fullmatch(r"(.+)_[\d.]+", name)
        if name not in named and not (point and point[1] in sweeps):
            require_known(f"{key}.{option}", "condition", name, conditions)
        return conditions.get(name, name)

    options: dict[str, Any] = {}
    if entry.get("matched"):
        options["matched"] = [[condition(name, "matched") for name in pair] for pair in entry["matched"]]
    if entry.get("anatomy"):
        options["anatomy"] = condition(entry["anatomy"], "anatomy")
    if entry.get("pooled"):
        for name in entry["pooled"]:
            require_known(f"{key}.pooled", "sweep", name, sweeps)
        options["pooled"] = entry["pooled"]
    return options

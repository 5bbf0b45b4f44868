"""How often `audit` finds a planted leak, how often it alarms on a clean table, and how near its honest score comes.

    python -m benchmarks.audit_calibration [FILE:TARGET ...] [--clean FILE:TARGET ...] [--peer NAME=PYTHON ...]

Leaks are planted in the tables that the installed packages ship and in each FILE. Those after `--clean` are only
audited as they are. A peer, `targetleak` or `deepchecks`, runs under the Python of an environment of its own.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.planted import Plant, plants
from leakgauge import read_table
from leakgauge.auditing.case import AuditOptions, read_case
from leakgauge.auditing.run import run_audit
from leakgauge.auditing.scenario import Scenario
from leakgauge.data.adult import load_adult

PLANTED_ROWS = 1500
WORTH = 0.05


def shipped_tables() -> Iterator[tuple[str, pd.DataFrame]]:
    from sklearn import datasets
    from statsmodels.datasets import anes96, fair

    for name in ("breast_cancer", "diabetes", "wine"):
        yield name, getattr(datasets, f"load_{name}")(as_frame=True).frame.rename(columns={"target": "y"})
    yield "anes96", anes96.load().data.rename(columns={"vote": "y"})
    yield "fair", fair.load().data.assign(y=lambda rows: rows.pop("affairs") > 0)
    yield "adult", load_adult().rename(columns={"income": "y"})


def named_table(argument: str) -> tuple[str, pd.DataFrame]:
    path, _, target = argument.rpartition(":")
    table = read_table(path, target=target)
    return Path(path).name, table.rename(columns={"y": "y_"} | {target: "y"})


def audited(table: pd.DataFrame, task: str | None = None) -> dict:
    """Without the measurement of target encoding, which gives only a note and takes most of the time."""
    case = read_case(table, AuditOptions("y", task=task))
    measured, findings = run_audit(replace(case, levels=[], numbers=[*case.levels, *case.numbers]), lambda text: None)
    scores = {"apparent": measured.board[Scenario()].score, "honest": measured.board[measured.honest].score}
    return {"task": case.task, **scores, "findings": [(each.kind, each.severity, each.columns) for each in findings]}


def is_found(plant: Plant, findings: list) -> bool:
    named = [
        columns
        for kind, severity, columns in findings
        if kind in plant.kinds and (severity != "note" or plant.note_counts)
    ]
    return bool(named) and set(plant.columns) <= {name for columns in named for name in columns}


def trial(name: str, table: pd.DataFrame, seed: int, is_planted: bool, folder: Path) -> list[dict]:
    warnings.simplefilter("ignore")

    def record(index: int, frame: pd.DataFrame, found: dict) -> dict:
        frame.to_csv(path := folder / f"{seed}-{index}.csv", index=False)
        return {"table": name, "path": str(path), **found}

    clean = audited(table)
    records = [
        record(0, table, clean) | {"plant": "clean", "alarm": any(each[1] != "note" for each in clean["findings"])}
    ]
    if is_planted:
        table = table.sample(min(len(table), PLANTED_ROWS), random_state=seed, ignore_index=True)
        base = audited(table, clean["task"])
        for index, plant in enumerate(plants(table, clean["task"] == "regression", seed), start=1):
            found = audited(plant.table, clean["task"])
            facts = {"worth": found["apparent"] - base["apparent"], "error": found["honest"] - base["honest"]}
            facts |= {"plant": plant.name, "columns": plant.columns, "found": is_found(plant, found["findings"])}
            records.append(record(index, plant.table, found) | facts)
    return records


def peer_results(name: str, python: str, results: pd.DataFrame) -> pd.Series:
    """Whether it alarms on a clean table, or names a planted column. Only copies need no column."""
    jobs = json.dumps(results[["path", "task"]].to_numpy().tolist())
    worker = Path(__file__).with_name("audit_peer_worker.py")
    answers = json.loads(subprocess.run([python, worker, name], input=jobs, stdout=-1, text=True, check=True).stdout)
    wanted = [
        set(columns or ["(rows)"]) if plant != "clean" else None
        for plant, columns in results[["plant", "columns"]].to_numpy()
    ]
    return pd.Series(
        [bool(named if own is None else own & set(named)) for named, own in zip(answers, wanted, strict=True)],
        results.index,
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--clean", nargs="*", default=[])
    parser.add_argument("--peer", nargs="*", default=[])
    parser.add_argument("--no-shipped", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", help="write every trial to this JSON file")
    arguments = parser.parse_args()
    planted = [*([] if arguments.no_shipped else shipped_tables()), *map(named_table, arguments.tables)]
    jobs = [*((*table, True) for table in planted), *((*named_table(table), False) for table in arguments.clean)]
    with tempfile.TemporaryDirectory() as folder:
        trials = Parallel(n_jobs=-1)(
            delayed(trial)(name, table, seed, is_planted, Path(folder))
            for seed, (name, table, is_planted) in enumerate(jobs, start=1000 * arguments.seed)
        )
        results = pd.DataFrame([record for records in trials for record in records])
        if arguments.save:
            results.to_json(arguments.save, orient="records")
        results = results[(results["plant"] == "clean") | (results["worth"] >= WORTH)]
        results = results.assign(leakgauge=results["found"].fillna(results["alarm"]).astype(bool))
        tools = ["leakgauge"]
        for name, python in (peer.split("=") for peer in arguments.peer):
            results[name] = peer_results(name, python, results)
            tools.append(name)
    is_clean = results["plant"] == "clean"
    groups = [*results[~is_clean].groupby("plant"), (f"all, in {len(planted)} tables", results[~is_clean])]
    print(f"| planted leak | cases | {' | '.join(tools)} | error of the honest score | its mean size |")
    print("|---" + "|--:" * (len(tools) + 3) + "|")
    for name, rows in [*groups, ("alarms on clean tables", results[is_clean])]:
        errors = (
            "" if rows["error"].isna().all() else f"{rows['error'].mean():+.3f} | {np.abs(rows['error']).mean():.3f}"
        )
        print(f"| {name} | {len(rows)} | {' | '.join(str(rows[tool].sum()) for tool in tools)} | {errors or '|'} |")
    print("Alarms on:", *results.loc[is_clean & results["leakgauge"], "table"], file=sys.stderr)


if __name__ == "__main__":
    main()

"""Run the benchmark suites and print a Markdown table for each."""

import argparse
from importlib import import_module

from benchmarks.harness import Cost

SUITES = ("workflow", "encoders", "audit", "check", "synth")


def _seconds(cost: Cost | None) -> str:
    if cost is None:
        return ""
    return f"{cost.seconds:.1f} s" if cost.seconds >= 1 else f"{cost.seconds * 1000:.3g} ms"


def _memory(cost: Cost | None) -> str:
    return "" if cost is None or cost.peak_mb is None else f"{cost.peak_mb:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="small inputs only")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"unknown suite: {', '.join(sorted(unknown))}")
    for suite in arguments.suites or SUITES:
        print(f"\n## {suite}\n")
        print("| case | ours | peak | peer | its time | its peak | speed-up | note |")
        print("|---|--:|--:|---|--:|--:|--:|---|")
        for result in import_module(f"benchmarks.{suite}").run(arguments.quick):
            ours, peer = result.ours, result.peer
            ratio = f"{peer.seconds / ours.seconds:.1f}x" if peer else ""
            cells = [result.case, _seconds(ours), _memory(ours), result.peer_name, _seconds(peer), _memory(peer)]
            print("| " + " | ".join([*cells, ratio, result.note]) + " |", flush=True)


if __name__ == "__main__":
    main()

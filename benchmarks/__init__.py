"""Timings beside a peer in the same run. `python -m benchmarks` runs them; no test asserts a time."""

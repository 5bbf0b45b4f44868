"""Running jobs: the worker pool, code digests, atomic writes."""

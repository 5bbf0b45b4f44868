"""Running studies under Snakemake: the plan, code digests, the worker pool and the results folder."""

# A cell takes about 100 ms, so these settings keep Snakemake's own cost per job to a few.
force-use-threads: true
scheduler: greedy
scheduler-subsample: 32
max-jobs-per-timespan: 100000/1s
# Digests in paths decide what is stale, so Snakemake need not read its records.
rerun-triggers: [mtime]
# Every file appears whole or not at all, and the workflow holds a lock that dies with its process.
ignore-incomplete: true
nolock: true

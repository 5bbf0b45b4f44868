# snakemake --workflow-profile profiles/slurm
# Not --profile: the default workflow profile would override these settings.
executor: slurm
# The most jobs in the queue at once, and the cores that each asks for.
jobs: 50
cores: 4
local-cores: 2

# A job is a group of cells. Its runtime is the sum over cells divided by its cores.
group-components:
  cells: 200
default-resources:
  mem_mb: 1500
  runtime: 1
  # slurm_account: ACCOUNT
  # slurm_partition: PARTITION

# A cancelled or pre-empted job is submitted again, and keeps the cells that it had finished.
retries: 2
keep-incomplete: true
latency-wait: 30

# As in the default profile.
force-use-threads: true
scheduler: greedy
rerun-triggers: [mtime]
ignore-incomplete: true
nolock: true

# snakemake --profile profiles/slurm --configfile my.yaml
executor: slurm
jobs: 100
latency-wait: 60
retries: 2

default-resources:
  # slurm_partition: your-partition
  # slurm_account: your-account
  mem_mb: 3000 * attempt
  runtime: 60 * attempt

set-resources:
  train_forest:
    mem_mb: 8000 * attempt
    runtime: 120 * attempt
  train_fields:
    mem_mb: 12000 * attempt
    runtime: 240 * attempt
    # gpu: 1
  train_belts:
    mem_mb: 12000 * attempt
    runtime: 240 * attempt
    # gpu: 1
  try_model:
    mem_mb: 12000 * attempt
    runtime: 240 * attempt
    # gpu: 1

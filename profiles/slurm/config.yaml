# ./run add slurm
# ./run reproduce -- --workflow-profile profiles/slurm
#
# Each rule states its time, memory and GPUs. docs/clusters.md says how to name a partition.
executor: slurm
jobs: 50
retries: 1 # a training that was pre-empted or ran out of time resumes from its checkpoint
latency-wait: 60

# As in the default profile.
keep-going: true
scheduler: greedy
rerun-triggers: [params]
ignore-incomplete: true
nolock: true
force-use-threads: true

# Snakemake finds this profile by itself.
keep-going: true # a missing data set stops only what needs it
scheduler: greedy # the default solves an integer program for every job
rerun-triggers: [params] # the hashes of a job's settings, code and inputs; never file times
ignore-incomplete: true # a job is complete when it has written its receipt
nolock: true # the run holds a lock of its own, which a kill releases
force-use-threads: true # a rule only waits for the process that it forks
latency-wait: 5

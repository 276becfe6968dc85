"""The DAG as data: which jobs there are, what each depends on, and which are up to date."""

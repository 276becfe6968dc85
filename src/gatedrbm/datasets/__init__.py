"""The public data sets: where they live, how they are fetched, and how they are read."""

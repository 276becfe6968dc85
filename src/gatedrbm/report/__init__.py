"""The scorecard, and the page that presents a run."""

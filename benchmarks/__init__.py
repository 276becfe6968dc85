"""gatedrbm against its peers, side by side in one process. docs/performance.md has the method."""

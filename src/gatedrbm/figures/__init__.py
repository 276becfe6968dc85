"""One module a kind of figure: its `Settings`, and `draw`, which returns a matplotlib Figure."""

"""The tidy table in which an experiment returns its results."""

import math
from typing import Any

import numpy as np

Z_95 = 1.959964


class Table:
    """Rows of (measure, method, value). Further columns place a row on a curve; a row without
    them is a summary, which claims can cite and MLflow shows.

    `arrays` holds what is no number to read: pictures for a figure, or input for a later stage.
    """

    def __init__(self) -> None:
        self.rows: list[dict[str, Any]] = []
        self.arrays: dict[str, np.ndarray] = {}

    def add(self, measure: str, method: str, value: Any, **columns: Any) -> None:
        """`low` and `high` among the columns are a 95% interval that this run alone can give."""
        self.rows.append({"measure": measure, "method": method, "value": float(value), **columns})

    def add_share(self, measure: str, method: str, cases: np.ndarray) -> None:
        """The percentage of true cases, with Wilson's interval."""
        n, share = cases.size, float(cases.mean())
        centre = (share + Z_95**2 / (2 * n)) / (1 + Z_95**2 / n)
        reach = Z_95 * math.sqrt(share * (1 - share) / n + (Z_95 / (2 * n)) ** 2)
        reach /= 1 + Z_95**2 / n
        low, high = 100 * max(centre - reach, 0), 100 * min(centre + reach, 1)
        self.add(measure, method, 100 * share, low=low, high=high)

    def add_curve(self, measure: str, method: str, values: Any, **columns: Any) -> None:
        """A row a value. The columns are broadcast against the values."""
        arrays = np.broadcast_arrays(values, *columns.values())
        for value, *place in zip(*(array.ravel().tolist() for array in arrays), strict=True):
            self.add(measure, method, value, **dict(zip(columns, place, strict=True)))

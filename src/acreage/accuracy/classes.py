"""The confusion matrix and its scores."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array

from acreage.accuracy.bootstrap import intervals
from acreage.arrays import Array

_BY_CLASS = ("users_accuracy", "producers_accuracy", "f1")


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


class Confusions:
    """One confusion matrix for each parcel or block, whose pixels are right or wrong together."""

    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._rows = [np.empty((3, 0), int)]

    def add(self, mapped: Array, reference: Array, unit: Array) -> None:
        """Classes count from 0."""
        cells = len(self._names) ** 2
        keys = unit.astype(int) * cells + mapped.astype(int) * len(self._names) + reference
        keys, counts = np.unique(keys, return_counts=True)
        self._rows.append(np.array([keys // cells, keys % cells, counts]))

    def scores(self) -> dict[str, Any]:
        """Rows of the matrix are mapped classes. A score with nothing to divide by is None."""
        (unit, cell, counts), size = np.hstack(self._rows), len(self._names)
        units, row = np.unique(unit, return_inverse=True)
        sums = coo_array((counts, (row, cell)), shape=(len(units), size**2)).tocsr()
        matrix = sums.sum(axis=0).reshape(size, size)
        values, bounds = (
            _flat(matrix),
            intervals(sums, lambda total: _flat(total.reshape(size, size))),
        )

        def described(names: tuple[str, ...], suffix: str = "") -> dict[str, Any]:
            return {n: values[n + suffix] for n in names} | {
                "intervals": {n: bounds[n + suffix] for n in names}
            }

        return {
            "n": int(matrix.sum()),
            "units": len(units),
            **described(("overall_accuracy", "kappa")),
            "classes": {
                name: {"n": int(matrix[:, c].sum()), **described(_BY_CLASS, f" {c}")}
                for c, name in enumerate(self._names)
            },
            "confusion_matrix": matrix.tolist(),
        }


def _flat(matrix: Array) -> dict[str, float | None]:
    n, agreed = matrix.sum(), np.diag(matrix)
    mapped, reference = matrix.sum(axis=1), matrix.sum(axis=0)
    chance = float(mapped.astype(float) @ reference) / max(n, 1)
    scores = {
        "overall_accuracy": ratio(agreed.sum(), n),
        "kappa": ratio(agreed.sum() - chance, n - chance),
    }
    for name, wholes in zip(_BY_CLASS, (mapped, reference, (mapped + reference) / 2), strict=True):
        scores |= {f"{name} {c}": ratio(agreed[c], whole) for c, whole in enumerate(wholes)}
    return scores

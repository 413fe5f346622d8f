"""The confusion matrix and its scores."""

from typing import Any

import numpy as np

from acreage.arrays import Array


def confusion(mapped: Array, reference: Array, classes: int) -> Array:
    """Rows are mapped classes and columns reference classes, both counted from 0."""
    cells = mapped.astype(int) * classes + reference
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def class_scores(matrix: Array, names: list[str]) -> dict[str, Any]:
    """A score with nothing to divide by is None."""
    n, agreed = int(matrix.sum()), np.diag(matrix)
    mapped, reference = matrix.sum(axis=1), matrix.sum(axis=0)
    chance = float(mapped.astype(float) @ reference) / max(n, 1)
    return {
        "n": n,
        "overall_accuracy": ratio(agreed.sum(), n),
        "kappa": ratio(agreed.sum() - chance, n - chance),
        "classes": {
            name: {
                "n": int(reference[c]),
                "users_accuracy": ratio(agreed[c], mapped[c]),
                "producers_accuracy": ratio(agreed[c], reference[c]),
                "f1": ratio(2 * agreed[c], mapped[c] + reference[c]),
            }
            for c, name in enumerate(names)
        },
        "confusion_matrix": matrix.tolist(),
    }

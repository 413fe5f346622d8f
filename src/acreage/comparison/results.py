"""What the trials say: means with intervals, and paired tests."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

from acreage.arrays import Array
from acreage.record import Record

_LEAST_PAIRS = 3


class Trial(Record):
    scores: dict[str, float | None]
    by_block: list[float | None]  # Dice, or for fields panoptic quality; None if nothing is there
    curve: list[dict[str, float]]
    parameters: int
    seconds_a_megapixel: float


def t_interval(mean: float, deviation: float, count: int) -> list[float]:
    half = float(stats.t.ppf(0.975, count - 1)) * deviation / count**0.5
    return [mean - half, mean + half]


def across_folds(values: list[float | None]) -> dict[str, Any] | None:
    if len(known := [value for value in values if value is not None]) < 2:
        return None
    mean, deviation = float(np.mean(known)), float(np.std(known, ddof=1))
    return {
        "mean": mean,
        "sd": deviation,
        "interval": t_interval(mean, deviation, len(known)),
        "folds": values,
    }


def paired_tests(scores: dict[str, list[float | None]]) -> list[dict[str, Any]]:
    """A t test where Shapiro-Wilk finds the differences normal, and else Wilcoxon's."""
    rows = []
    for first, second in combinations(scores, 2):
        # No score means that both the block and its map are empty, which is no error.
        a, b = (np.array(scores[name], float) for name in (first, second))
        differences = (np.nan_to_num(a, nan=1) - np.nan_to_num(b, nan=1))[
            ~(np.isnan(a) & np.isnan(b))
        ]
        test, p = "none", 1.0
        if len(differences) >= _LEAST_PAIRS and np.ptp(differences):
            normal = stats.shapiro(differences).pvalue > 0.05
            test = "t" if normal else "Wilcoxon"
            p = float(
                (
                    stats.ttest_1samp(differences, 0) if normal else stats.wilcoxon(differences)
                ).pvalue
            )
        mean = float(differences.mean()) if len(differences) else None
        rows.append(
            {
                "first": first,
                "second": second,
                "n": len(differences),
                "mean_difference": mean,
                "test": test,
                "p": p,
            }
        )
    corrected = holm(np.array([row["p"] for row in rows]))
    return [row | {"p_holm": p} for row, p in zip(rows, corrected.tolist(), strict=True)]


def holm(p_values: Array) -> Array:
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(
        max=1
    )
    return corrected


def summarise(folds: list[Trial], final: Trial) -> dict[str, Any]:
    best = max(final.curve, key=lambda point: (point["validation_dice"], point["step"]))
    return {
        "cross_validation": {
            name: across_folds([t.scores[name] for t in folds]) for name in final.scores
        },
        "test": final.scores,
        "chosen_step": int(best["step"]),
        "parameters": final.parameters,
        "training_seconds": final.curve[-1]["seconds"],
        "seconds_a_megapixel": final.seconds_a_megapixel,
        "curve": final.curve,
    }

"""95% intervals by resampling whole units, for scores that are made of sums."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from acreage.arrays import Array

_DRAWS = 500
_LEAST_UNITS = 5
_MOST_COUNTED = 2000

Scores = Mapping[str, float | None]
Intervals = dict[str, list[float] | None]


def intervals(sums: Any, score: Callable[[Array], Scores]) -> Intervals:
    """`sums` has a row for each unit, and may be sparse. `score` takes their total."""
    count, random = sums.shape[0], np.random.default_rng(0)
    found: Intervals = dict.fromkeys(score(np.ones(count) @ sums))
    if count >= _LEAST_UNITS:
        draws = (
            np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_DRAWS)
        )
        scored = [score(weights @ sums) for weights in draws]
        for name in found:
            known = [value for scores in scored if (value := scores[name]) is not None]
            if 2 * len(known) > _DRAWS:
                found[name] = np.quantile(known, (0.025, 0.975)).tolist()
    return found | _exact(sums, score, found)


def _exact(sums: Any, score: Callable[[Array], Scores], found: Intervals) -> Intervals:
    """Where no unit has an error, or all do, resampling finds no doubt. Clopper and Pearson's
    bound does, from the number of units that the score rests on."""
    sure = {
        n: ends[0]
        for n, ends in found.items()
        if ends and ends in ([0, 0], [1, 1]) and not n.endswith("_m")
    }
    if not sure:
        return {}
    alone = [score(sums[[unit]].sum(axis=0)) for unit in range(min(sums.shape[0], _MOST_COUNTED))]
    exact: Intervals = {}
    for name, value in sure.items():
        bound = 0.025 ** (1 / max(sum(scores[name] is not None for scores in alone), 1))
        exact[name] = [bound, 1] if value else [0, 1 - bound]
    return exact

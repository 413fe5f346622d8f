"""Dealing groups of samples into folds, class by class."""

import numpy as np

from acreage.arrays import Array

TRAIN = -1  # never held out
WITHHELD = -2  # a parcel that no model may learn from, and that scores none
UNLABELLED = -1


def deal(
    group: Array,
    crop: Array,
    folds: int | None,
    test_share: float,
    random: np.random.Generator | None,
) -> Array:
    """Each row's fold: 0 to `folds` - 1, or, without `folds`, 0 for the test part and TRAIN for
    the rest. Groups are dealt in order of appearance, unless `random` shuffles them.

    Every class keeps a group to train on, whichever fold is held out."""
    _, first, group = np.unique(group, return_index=True, return_inverse=True)
    order = np.argsort(first) if random is None else random.permutation(len(first))
    members = {int(c): np.unique(group[crop == c]) for c in np.unique(crop) if c != UNLABELLED}
    rarest_first = sorted(members, key=lambda c: len(members[c]))
    # A group of several classes is dealt with its rarest one.
    stratum = np.full(len(first), UNLABELLED)
    for c in reversed(rarest_first):
        stratum[members[c]] = c
    fold = np.full(len(first), TRAIN)
    for c in [*rarest_first, UNLABELLED]:
        hand = order[stratum[order] == c]
        if folds:
            fold[hand] = np.arange(len(hand)) % folds
        else:
            fold[hand[: max(round(test_share * len(hand)), len(hand) > 1)]] = 0
    for groups in members.values():
        if len(np.unique(fold[groups])) == 1:
            fold[groups[-1]] = TRAIN
    return fold[group]

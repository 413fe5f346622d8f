"""The 28 features of a period, and the bands that each needs."""

from collections.abc import Collection, Iterable

from acreage.errors import InputError, some
from acreage.features.indices import INDICES, NIR
from acreage.imagery.bands import OPTICAL, RADAR, dated, undated

TEXTURES = ("VARIANCE", "ENERGY", "ENTROPY", "HOMOGENEITY")

FEATURES: dict[str, tuple[str, ...]] = {
    **{band: (band,) for band in (*RADAR, *OPTICAL)},
    **{name: index.bands for name, index in INDICES.items()},
    **dict.fromkeys(TEXTURES, (NIR,)),
}


def layers_for(names: Iterable[str]) -> list[str]:
    """The composite layers that some dated features are computed from."""
    return sorted({dated(b, period) for f, period in map(undated, names) for b in FEATURES[f]})


def wanted_features(only: list[str] | None) -> list[str]:
    if unknown := [name for name in only or () if name not in FEATURES]:
        raise InputError(
            "crops.features.only", f"names {some(unknown)}", f"Use {some(FEATURES, 28)}."
        )
    return [name for name in FEATURES if not only or name in only]


def available_features(
    layers: Collection[str], only: list[str] | None, *, texture: bool
) -> tuple[list[str], list[str]]:
    """The dated features that these layers allow, and a note on the rest."""
    wanted = wanted_features(only)
    periods, present = sorted({undated(layer)[1] for layer in layers}), set(layers)
    names = [
        dated(name, period)
        for period in periods
        for name in wanted
        if present.issuperset(layers_for([dated(name, period)]))
        and (texture or name not in TEXTURES)
    ]
    if not names:
        raise InputError("crops.features", "no feature has the bands it needs", "Add bands.")
    dropped = [name for name in wanted if name not in {undated(kept)[0] for kept in names}]
    missing = {b for name in dropped for b in FEATURES[name]} - {undated(x)[0] for x in layers}
    reasons = [f"no {some(sorted(missing), 12)}"] if missing else []
    if not texture and set(dropped) & set(TEXTURES):
        reasons.append("a table has no neighbouring pixels for texture")
    note = f"These features are left out ({'; '.join(reasons)}): {some(dropped, 28)}."
    return names, [note] if dropped else []

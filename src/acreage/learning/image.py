"""The imagery that a network sees."""

from collections.abc import Sequence

import numpy as np

from acreage.arrays import Array
from acreage.config.season import Period
from acreage.errors import InputError, some
from acreage.grid import Window
from acreage.imagery.bands import dated, encoding
from acreage.imagery.coverage import clear_shares
from acreage.io.tiles import Mosaic


class CompositeImage:
    """Some bands of a few periods, spread evenly over those that were mostly seen."""

    def __init__(
        self,
        composites: Mosaic,
        bands: Sequence[str],
        periods: list[Period],
        dates: Period | None,
        count: int,
    ) -> None:
        self._composites, self.region, self.bands = (
            composites,
            composites.tiling.region,
            list(bands),
        )
        shares = zip(periods, clear_shares(composites), strict=True)
        clear = {
            p: s for p, s in shares if not dates or (p.start <= dates.end and p.end >= dates.start)
        }
        if not any(clear.values()):
            found = f"no period within {dates or 'the season'} has a clear view"
            raise InputError("fields.input.dates", found, "Widen the dates, or add scenes.")
        seen = [period for period, share in clear.items() if share >= max(clear.values()) / 2]
        picks = np.linspace(0, len(seen) - 1, min(count, len(seen))).round().astype(int)
        self.periods = len(picks)
        self._layers = [dated(band, seen[pick].label) for pick in picks for band in bands]
        self.channels = len(self._layers)
        if missing := [b for b in bands if dated(b, seen[0].label) not in composites.bands]:
            found = f"the network needs {some(missing)}, which the scenes lack"
            raise InputError("fields", found, "Add them, or train on other fields.input.bands.")

    def read(self, window: Window) -> Array:
        """[channel, row, column], with NaN for no data."""
        return encoding(self.bands[0]).decode(self._composites.read(self._layers, window))


def has_data(image: Array) -> Array:
    known: Array = np.isnan(image).mean(axis=0) <= 0.5
    return known

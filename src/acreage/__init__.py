"""Maps of fields and crops from satellite imagery."""

from pathlib import Path

__version__ = "0.1.0"

_PACKAGE = Path(__file__).parent

# The Snakefile, rules, profiles and resources: inside a wheel, or at the root of a checkout.
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]

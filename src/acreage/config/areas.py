"""How hectares are broken down and adjusted."""

from acreage.config.base import Section, UserPath, VectorFile


class Units(VectorFile):
    name_column: str = "name"


class Areas(Section):
    units: Units | None = None
    sample: UserPath | None = None

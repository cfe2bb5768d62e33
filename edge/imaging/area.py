"""The space that a viewer fills with the live picture."""

import re
from dataclasses import dataclass
from typing import Self

_NAME = re.compile(r"([1-9][0-9]{0,4})x([1-9][0-9]{0,4})(?:@([1-9][0-9]{0,4}))?")


@dataclass(frozen=True)
class Area:
    """In the viewer's own pixels. Only the proportions count."""

    width: int
    height: int
    middle: int | None = None
    """How far from the left the head belongs, if controls cover one side."""

    @classmethod
    def named(cls, name: str) -> Self | None:
        """From `720x1280` or `1024x768@330`. None for anything else."""
        if (match := _NAME.fullmatch(name)) is None:
            return None
        area = cls(*(int(figure) for figure in match.groups() if figure))
        return area if area.across < 1 else None

    @property
    def name(self) -> str:
        return f"{self.width}x{self.height}" + (f"@{self.middle}" if self.middle else "")

    @property
    def across(self) -> float:
        return 0.5 if self.middle is None else self.middle / self.width


Areas = frozenset[Area | None]
"""Those of all viewers. None stands for one that takes the whole frame."""
WHOLE_FRAME: Areas = frozenset([None])

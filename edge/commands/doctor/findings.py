"""What one check found."""

import textwrap
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "skipped", "warning", "failed"]
    detail: str
    cure: str = ""

    def __str__(self) -> str:
        text = f"{self.detail}\nCure: {self.cure}" if self.cure else self.detail
        heading = f"{self.status:<8}{self.check:<14}"
        return heading + textwrap.indent(text, " " * len(heading)).lstrip()

"""A request for a haircut preview, and what has become of it."""

import secrets
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from edge.approvals.decisions import Stamp, Words
from edge.haircuts.cuts import CUTS
from edge.vertex.failures import Failure

Status = Literal["awaiting", "running", "done", "failed", "rejected", "cancelled"]


def _is_a_cut(cut: str) -> str:
    if cut not in CUTS:
        raise ValueError(f"unknown cut; choose one of {', '.join(CUTS)}")
    return cut


class CutRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    cut: Annotated[str, AfterValidator(_is_a_cut)]
    words: Words = Field("", repr=False)


@dataclass
class Preview:
    request: CutRequest
    asked_at: float
    status: Status = "awaiting"
    stamp: Stamp | None = None
    failure: Failure | None = None
    sent: bool = False
    """The portrait has begun to leave, so the preview has been counted."""
    result: bytes = field(default=b"", repr=False)
    """As it came. It is never shown without a label."""
    labelled: dict[str, bytes] = field(default_factory=dict, repr=False)
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def open(self) -> bool:
        return self.status in ("awaiting", "running")

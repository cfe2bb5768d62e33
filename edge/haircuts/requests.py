"""A request for a haircut preview, and the stylist's say over it.

Approval protects the salon. It is never consent: an approved request still needs a live permit.
"""

import secrets
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from edge.haircuts.cuts import CUTS

LONGEST_WORDS = 200


def _is_a_cut(cut: str) -> str:
    if cut not in CUTS:
        raise ValueError(f"unknown cut; choose one of {', '.join(CUTS)}")
    return cut


Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_WORDS)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Wish(_Body):
    cut: Annotated[str, AfterValidator(_is_a_cut)]
    words: Words = Field("", repr=False)


class Approve(_Body):
    decision: Literal["approve"]


class Reject(_Body):
    decision: Literal["reject"]
    reason: Words = Field(min_length=1)


class Edit(Wish):
    decision: Literal["edit"]


Decision = Annotated[Approve | Reject | Edit, Field(discriminator="decision")]


@dataclass(frozen=True)
class Stamp:
    decision: str
    by: str
    at: str
    reason: str = ""


@dataclass
class Preview:
    wish: Wish
    asked_at: float
    status: Literal["awaiting", "running", "done", "failed", "rejected"] = "awaiting"
    stamp: Stamp | None = None
    failure: str | None = None
    picture: bytes = field(default=b"", repr=False)
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def open(self) -> bool:
        return self.status in ("awaiting", "running")


def needs_approval(wish: Wish, used: int, allowance: int) -> bool:
    """`used` counts this chair session's previews. An allowance of 0 makes every one wait."""
    return bool(wish.words) or used >= allowance

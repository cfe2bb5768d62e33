"""What the stylist can say of a waiting action, and the record that they said it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

LONGEST_WORDS = 200

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_WORDS)]


class _Decision(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Approve(_Decision):
    decision: Literal["approve"] = "approve"


class Reject(_Decision):
    decision: Literal["reject"] = "reject"
    reason: Words = Field(min_length=1)


class Edit(_Decision):
    decision: Literal["edit"] = "edit"
    arguments: dict[str, Any] = Field(repr=False)

    @model_validator(mode="before")
    @classmethod
    def _arguments_may_stand_beside_the_decision(cls, body: Any) -> Any:
        if isinstance(body, dict) and "arguments" not in body:
            return {"arguments": {key: body[key] for key in body if key != "decision"}}
        return body


Decision = Annotated[Approve | Reject | Edit, Field(discriminator="decision")]


def _local_time() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Stamp:
    decision: Literal["approve", "edit", "reject"]
    by: str
    reason: str = ""
    at: str = field(default_factory=_local_time)

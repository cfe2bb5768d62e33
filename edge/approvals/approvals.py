"""The actions that wait for the stylist. Approval protects the salon, and is never consent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from edge.approvals.decisions import Decision, Edit, Reject, Stamp
from edge.errors import InvalidInputError, RefusalError

Arguments = TypeVar("Arguments", bound=BaseModel)


@dataclass
class Approval(Generic[Arguments]):
    id: str
    tool: str
    arguments: Arguments
    on_decision: Callable[[Arguments, Stamp], None]
    """Runs the action, or notes its rejection. If it raises, the action goes on waiting."""
    stamp: Stamp | None = None


class Approvals:
    def __init__(self) -> None:
        self._approvals: dict[str, Approval[Any]] = {}

    @property
    def waiting(self) -> list[Approval[Any]]:
        return [approval for approval in self._approvals.values() if approval.stamp is None]

    def ask(self, approval: Approval[Any]) -> None:
        self._approvals[approval.id] = approval

    def drop(self, approval_id: str) -> None:
        self._approvals.pop(approval_id, None)

    def decide(self, approval_id: str, decision: Decision, by: str) -> None:
        approval = self._approvals.get(approval_id)
        if approval is None:
            raise RefusalError("not_found", "There is no such request, or it has been discarded.")
        if approval.stamp is not None:
            raise RefusalError("already_decided", "This request is not waiting for a decision.")
        arguments = _edited(approval.arguments, decision)
        if isinstance(decision, Reject):
            stamp = Stamp("reject", by, decision.reason)
        else:
            stamp = Stamp("approve" if arguments == approval.arguments else "edit", by)
        approval.on_decision(arguments, stamp)
        approval.arguments, approval.stamp = arguments, stamp


def _edited(arguments: Arguments, decision: Decision) -> Arguments:
    if not isinstance(decision, Edit):
        return arguments
    try:
        return type(arguments).model_validate(decision.arguments)
    except ValidationError as error:
        raise InvalidInputError(error) from None

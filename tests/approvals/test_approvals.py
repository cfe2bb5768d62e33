"""Approvals of an action that has nothing to do with haircuts."""

import pytest
from pydantic import BaseModel, Field

from edge.approvals.approvals import Approval, Approvals
from edge.approvals.decisions import Approve, Edit, Reject
from edge.errors import RefusalError, UserError


class Order(BaseModel):
    tubes: int = Field(gt=0)


@pytest.fixture
def decided():
    return []


@pytest.fixture
def approvals(decided):
    def note(order, stamp):
        if order.tubes > 99:
            raise RefusalError("too_many", "Out of stock.")
        decided.append((order.tubes, stamp.decision, stamp.by, stamp.reason))

    approvals = Approvals()
    approvals.ask(Approval("1", "order_tubes", Order(tubes=2), note))
    return approvals


@pytest.mark.parametrize(
    ("decision", "outcome"),
    [
        (Approve(), (2, "approve", "A", "")),
        (Edit(arguments={"tubes": 3}), (3, "edit", "A", "")),
        (Edit(arguments={"tubes": "2"}), (2, "approve", "A", "")),
        (Reject(reason=" No. "), (2, "reject", "A", "No.")),
    ],
    ids=["approve", "edit", "an edit that changes nothing", "reject"],
)
def test_an_action_is_decided_once(approvals, decided, decision, outcome):
    approvals.decide("1", decision, "A")
    with pytest.raises(RefusalError, match="not waiting"):
        approvals.decide("1", Approve(), "B")
    assert (decided, approvals.waiting) == ([outcome], [])


@pytest.mark.parametrize(("tubes", "cause"), [(0, "tubes: .* greater than 0"), (100, "stock")])
def test_after_a_wrong_edit_or_a_refusal_it_waits_as_it_was(approvals, decided, tubes, cause):
    with pytest.raises(UserError, match=cause):
        approvals.decide("1", Edit(arguments={"tubes": tubes}), "A")
    assert (decided, approvals.waiting[0].arguments) == ([], Order(tubes=2))


def test_a_dropped_action_cannot_run(approvals):
    approvals.drop("1")
    with pytest.raises(RefusalError, match="no such request"):
        approvals.decide("1", Approve(), "A")

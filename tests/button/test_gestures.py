from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.button.device import Edge
from edge.button.gestures import Agree, Press, Recogniser, Tap

HOLD = 1.5
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def showing(offer, *, down=False):
    recogniser = Recogniser(HOLD, down=down)
    recogniser.update(0.0, offer)
    return recogniser


def alternating(*times, first_down=True):
    return [Edge((index % 2 == 0) == first_down, at) for index, at in enumerate(times)]


def play(edges, offer="a", *, down=False):
    return showing(offer, down=down).update(1000.0, offer, edges)


def test_a_press_with_no_notice_counts_before_the_release():
    assert showing(None).update(1.0, None, alternating(1.0)) == [Press()]


@pytest.mark.parametrize(
    ("held", "expected"),
    [
        (0.02, [Tap("a")]),
        (0.7, [Tap("a")]),
        (0.8, []),
        (1.49, []),
        (1.5, [Agree("a")]),
        (5.5, [Agree("a")]),
        (5.51, []),
    ],
)
def test_the_length_of_a_press_answers_the_notice(held, expected):
    assert play(alternating(1.0, 1.0 + held)) == expected


def test_a_jammed_button_never_agrees_and_works_again_once_freed():
    recogniser = showing("a")
    recogniser.update(1.0, "a", alternating(1.0))
    seen = [
        (recogniser.update(now, "a"), recogniser.holding, recogniser.may_let_go(now))
        for now in (2.0, 3.0, 7.0)
    ]
    assert seen == [([], True, False), ([], True, True), ([], False, False)]
    assert recogniser.update(20.0, "a", alternating(8, 9, 11, first_down=False)) == [Agree("a")]


@pytest.mark.parametrize("offer", [None, "a"])
def test_a_button_down_at_start_up_does_nothing(offer):
    assert play(alternating(2.0, 2.01, 2.02, first_down=False), offer, down=True) == []


def test_a_press_from_before_the_notice_does_not_agree_however_late_it_is_read():
    recogniser = showing(None)
    recogniser.update(1.1, "a")
    assert recogniser.update(4.0, "a", alternating(1.0, 3.0)) == []


@pytest.mark.parametrize("offers", [("b", "b"), (None, "a"), ("b", "a")])
def test_a_change_of_offer_spoils_the_hold(offers):
    recogniser = showing("a")
    recogniser.update(1.0, "a", alternating(1.0))
    recogniser.update(1.1, offers[0])
    assert recogniser.update(4.0, offers[1], [Edge(False, 3.0)]) == []


@pytest.mark.parametrize(
    "edges",
    [
        alternating(1.0, 2.0, 2.01, 4.0),
        alternating(1.0, 3.0, 3.01),
        alternating(1.0, 3.0, 3.01, 3.2),
        [Edge(True, 1.0, after_gap=True), Edge(False, 3.0)],
        [Edge(True, 1.0), Edge(False, 3.0, after_gap=True)],
        [Edge(True, 1.0), Edge(True, 1.04), Edge(False, 3.0)],
    ],
    ids=["break", "break then jam", "late break", "unseen press", "unseen release", "lost edge"],
)
def test_a_broken_hold_gives_no_answer(edges):
    assert play(edges) == []


def test_a_press_whose_edge_was_lost_still_withdraws():
    assert play([Edge(True, 1.0, after_gap=True)], None) == [Press()]


def test_the_press_after_agreeing_withdraws_even_in_the_same_batch():
    assert play(alternating(1.0, 3.0, 3.5)) == [Agree("a"), Press()]


bounces = st.lists(st.floats(0.0001, 0.007), max_size=6).map(
    lambda gaps: gaps[: len(gaps) // 2 * 2]
)


@seeded
@given(closing=bounces, held=st.floats(1.51, 5.4), opening=bounces)
def test_ordinary_bounce_leaves_exactly_one_gesture(closing, held, opening):
    edges = alternating(*accumulate([1.0, *closing, held, *opening]))
    assert play(edges) == [Agree("a")]
    assert play(edges, None) == [Press()]


@seeded
@given(st.lists(st.floats(0.0001, 0.099), max_size=150))
def test_chatter_never_agrees_and_presses_once(gaps):
    edges = alternating(*accumulate([1.0, *gaps]))
    assert Agree("a") not in play(edges)
    assert play(edges, None) == [Press()]


@settings(seeded, max_examples=400)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([1 / 64, 1 / 16, 0.25, 1.0, 2.0, 2.0, 6.0]),
            st.sampled_from(["move"] * 6 + ["wait", "gap", "a", "b", None]),
        ),
        min_size=8,
        max_size=30,
    )
)
def test_every_agreement_follows_a_whole_hold_under_that_offer(steps):
    recogniser = showing("a")
    now, offer, down = 0.0, "a", False
    pressed_at, last_good_hold = None, None
    for wait, action in steps:
        now += wait
        edges = []
        if action in ("move", "gap"):
            down = not down
            edges.append(Edge(down, now, after_gap=action == "gap"))
        elif action != "wait" and action != offer:
            offer, pressed_at, last_good_hold = action, None, None

        for gesture in recogniser.update(now, offer, edges):
            if isinstance(gesture, Agree):
                assert gesture.offer == last_good_hold
                offer = last_good_hold = None

        if action == "gap":
            pressed_at = last_good_hold = None
        elif action == "move" and down:
            pressed_at = now
        elif action == "move" and pressed_at is not None and HOLD <= now - pressed_at <= 5.5:
            last_good_hold = offer

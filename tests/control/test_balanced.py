"""The lagging rule, on values worked out separately."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.concepts import Kind
from pico.pico_core.control.balanced import BalancedControl, lag, neighbourhood, unclaimed
from pico.pico_core.control.method import Hints, Observation, nothing_seen
from pico.pico_core.control.paper import PaperControl
from pico.pico_core.segmenting.heat_maps import HeatMaps

THING, PART = Kind.SUBJECT, Kind.PART
TWO_THINGS_AND_A_PART = Hints([THING, THING, PART]).rivals
LEFT, RIGHT = (8, 3), (8, 12)


def spots(left, right, shortfalls=(0.0, 0.75)):
    """Two concepts, each seen in one cell with the given logit."""
    logits = nothing_seen(1, 2, (16, 16)).logits
    logits[(0, 0, *LEFT)], logits[(0, 1, *RIGHT)] = left, right
    return Observation(logits, torch.tensor([shortfalls]))


def weights(seen, kinds=(THING, THING), painted=None):
    return BalancedControl().steer(seen, Hints(kinds, painted or {})).weights[0]


def test_lag_is_measured_from_the_best_rival():
    assert lag(torch.tensor([[0.25, 1.0, 0.5]]), TWO_THINGS_AND_A_PART)[0].tolist() == [0, 0.75, 0]


def test_a_concept_yields_by_as_much_as_a_rival_leads():
    masks = torch.tensor([0.2, 0.9, 1.0]).view(1, 3, 1, 1)
    assert unclaimed(masks, TWO_THINGS_AND_A_PART).flatten().tolist() == pytest.approx([0.3, 1, 1])


def test_a_neighbourhood_reaches_a_quarter_of_the_image():
    masks = torch.zeros(1, 1, 16, 16)
    masks[0, 0, 8, 3] = 1e-6
    expected = torch.zeros(16, 16)
    expected[4:13, :8] = 1
    torch.testing.assert_close(neighbourhood(masks)[0, 0], expected)


def test_the_laggard_is_pushed_and_each_keeps_to_its_place():
    first, second, others = weights(spots(2.0, -1.0, (0.0, 1.0)))
    assert [first[LEFT], second[RIGHT]] == pytest.approx([2, 8])
    assert [first[RIGHT], second[LEFT]] == pytest.approx([0, 0], abs=1e-6)
    assert (others == 1).all()


@given(st.floats(0.70, 0.92), st.floats(0.70, 0.92))
def test_two_things_in_clipsegs_published_range_are_left_alone(one, other):
    seen = spots(*torch.tensor([one, other]).logit())
    shortfalls = 1 - HeatMaps(seen.logits, None).presence
    torch.testing.assert_close(weights(Observation(seen.logits, shortfalls)), torch.ones(3, 16, 16))


def test_a_part_that_is_not_found_is_left_uncontrolled():
    assert (weights(spots(3.0, -1.0, (1.0, 0.0)), (THING, PART))[1] == 1).all()


def test_a_person_and_their_shirt_do_not_erase_each_other():
    logits = nothing_seen(1, 2, (16, 16)).logits
    logits[0, 0, 2:14, 4:12], logits[0, 1, 6:10, 4:12] = 6, 1
    seen = Observation(logits, torch.ones(1, 2))
    part, rival = (weights(seen, (THING, kind))[1, 8, 8] for kind in (PART, THING))
    assert part == pytest.approx(2, abs=0.01)
    assert weights(seen)[0, 8, 8] * 0.75 > rival


def test_a_painted_mask_acts_before_any_update_and_leaves_the_others_alone():
    left = torch.tensor([[1.0, 0.0]])
    first, second, _ = weights(nothing_seen(1, 2, (16, 16)), painted={0: left})
    assert [first[LEFT], first[RIGHT]] == [2, 0]
    assert (second == 1).all()


def test_only_balanced_remembers_earlier_masks():
    earlier, latest = (Observation(*torch.full((2,), value)) for value in (4.0, -2.0))
    assert BalancedControl().smoothed(earlier, latest) == (1, 1)
    assert PaperControl().smoothed(earlier, latest) == (-2, -2)

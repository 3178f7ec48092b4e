"""Equations 11 to 13, on three pixels worked out separately."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.nodes.methods import CONTROL, control_method
from pico.pico_core.concepts import Kind
from pico.pico_core.control.method import Hints, Observation
from pico.pico_core.control.paper import exclusive_masks, free_space

# After conflict elimination: [0.8, 0, 0.2] and [0, 0.6, 0].
LOGITS = torch.tensor([[[[0.8, 0.4, 0.2]], [[0.3, 0.6, 0.1]]]]).logit()


def steered(logits, method):
    return method.steer(
        Observation(logits, logits[..., 0, 0].sigmoid()), Hints([Kind.SUBJECT] * logits.shape[1])
    )


def weights(logits=LOGITS, **settings):
    return steered(logits, control_method("paper", **settings)).weights[0, :, 0]


def assert_close(actual, expected):
    torch.testing.assert_close(actual, torch.tensor(expected, dtype=torch.float32))


def test_eq12_and_13_multiply_the_inverted_masks():
    masks = torch.tensor([0.5, 0.2, 1.0]).view(1, 3, 1, 1)
    assert_close(exclusive_masks(masks).flatten(), [0, 0, 0.4])
    assert_close(free_space(masks[:, :2]).flatten(), [0.4])


@pytest.mark.parametrize(
    ("ablation", "expected"),
    [
        ({}, [[12, 0, 0.2 / 15], [0, 0.6, 0], [0.2, 0.4, 0.8]]),
        ({"exclusive_mask": False}, [[12, 0, 0.2 / 15], [0, 0.6, 0], [1, 1, 1]]),
        ({"concept_mask": False}, [[1, 0.4, 1], [0.2, 1, 0.8], [0.2, 0.4, 0.8]]),
        (
            {"conflict_elimination": False},
            [
                [12 * 0.7, 0.4 / 15 * 0.4, 0.2 / 15 * 0.9],
                [0.02 * 0.2, 0.36, 0.1 / 15 * 0.8],
                [0.14, 0.24, 0.72],
            ],
        ),
        ({"gamma": 2, "beta_low": 0.1, "beta_high": 0.55}, [[1.6, 0, 0.2], [0, 1.2, 0], [0.2, 0.4, 0.8]]),
        ({"strength": 0.5}, [[6.5, 0.5, 0.5 + 0.1 / 15], [0.5, 0.8, 0.5], [0.6, 0.7, 0.9]]),
    ],
)
def test_the_papers_weights(ablation, expected):
    assert_close(weights(**ablation), expected)


def test_a_discarded_concept_keeps_its_tokens_and_holds_no_space():
    # The second concept peaks at logit 0.41, and any scatter is too much.
    settings = {"alpha_high": -1}
    assert_close(weights(**settings), [[12, 0.4 / 15, 0.2 / 15], [1, 1, 1], [0.2, 0.6, 0.8]])
    assert torch.equal(weights(validation=False, **settings), weights())


@pytest.mark.parametrize("method", CONTROL)
@given(st.integers(0, 2**32), st.integers(1, 6), st.floats(1, 50))
def test_weights_are_bounded_by_gamma(method, seed, concepts, gamma):
    logits = 8 * torch.randn(1, concepts, 5, 5, generator=torch.manual_seed(seed))
    found = steered(logits, control_method(method, gamma=gamma)).weights
    assert 0 <= found.min() <= found.max() <= gamma + 1e-4


@pytest.mark.parametrize("method", CONTROL)
@given(st.integers(0, 2**32))
def test_each_image_is_steered_by_its_own_masks(method, seed):
    logits = 4 * torch.randn(3, 2, 5, 5, generator=torch.manual_seed(seed))
    together = steered(logits, control_method(method)).weights
    torch.testing.assert_close(together[1:2], steered(logits[1:2], control_method(method)).weights)


def test_the_paper_updates_masks_before_every_step():
    assert control_method("paper").update_sigmas([9, 7, 5]) == [9, 7, 5]


def test_balanced_spreads_at_most_seven_updates_after_the_first_step():
    assert control_method("balanced").update_sigmas(range(33, 0, -1)) == [32, 27, 22, 17, 12, 7, 2]
    assert control_method("balanced").update_sigmas([9]) == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"start_percent": 0.6, "end_percent": 0.5}, "must be below end_percent"),
        ({"beta_low": 0.8}, "must not be above beta_high"),
        ({"gamma": 0.5}, "must be 1 or more"),
    ],
)
def test_contradictory_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        control_method("paper", **settings)

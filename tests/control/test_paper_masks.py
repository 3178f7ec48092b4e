"""Equations 5 to 10, against values worked out by hand."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.control.paper import augment, dispersion, eliminate_conflicts, is_valid


def block(peak, side=352):
    logits = torch.full((side, side), -5.0)
    logits[: side // 4, : side // 8] = peak
    return logits


def corners(peak):
    logits = torch.full((352, 352), -5.0)
    logits[[0, 0, 351, 351], [0, 351, 0, 351]] = peak
    return logits


def test_eq5_and_6_multiply_the_deviations_of_x_and_y():
    # n consecutive integers have variance (n² − 1)/12.
    assert dispersion(block(1), 90).item() == pytest.approx(((88**2 - 1) * (44**2 - 1)) ** 0.5 / 12)
    assert dispersion(corners(1), 90).item() == pytest.approx(175.5**2)


def test_dispersion_does_not_depend_on_the_map_size():
    assert dispersion(block(1, 176), 90).item() == pytest.approx(dispersion(block(1), 90).item(), rel=0.01)


@given(st.integers(0, 2**32))
def test_dispersion_agrees_with_numpy(seed):
    logits = np.random.default_rng(seed).normal(size=(22, 44)).astype("float32")
    y, x = np.nonzero(logits > np.percentile(logits, 90))
    expected = x.std() * y.std() * 352**2 / (22 * 44)
    assert dispersion(torch.from_numpy(logits), 90).item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("logits", "valid"),
    [(corners(0.69), False), (corners(0.71), True), (block(0.69), True), (block(3), True)],
    ids=["faint and scattered", "scattered", "faint", "neither"],
)
def test_eq7_discards_only_when_both_conditions_hold(logits, valid):
    assert is_valid(logits, 0.7, 1500, 90).item() is valid


def test_eq8_and_9_give_each_pixel_to_the_highest_mask():
    masks = torch.tensor([[[[0.9, 0.2, 0.1]], [[0.6, 0.7, 0.1]], [[0.1, 0.3, 0.4]]]])
    expected = torch.tensor([[[[0.9, 0, 0]], [[0, 0.7, 0]], [[0, 0, 0.4]]]])
    assert torch.equal(eliminate_conflicts(masks), expected)


@given(st.integers(0, 2**32), st.integers(1, 5))
def test_no_pixel_keeps_two_owners_even_in_a_tie(seed, concepts):
    masks = torch.randint(3, (2, concepts, 4, 4), generator=torch.manual_seed(seed)) / 2
    assert torch.equal(eliminate_conflicts(masks).sum(dim=1), masks.amax(dim=1))


def test_eq10_amplifies_suppresses_and_leaves_the_middle():
    masks = torch.tensor([0.0, 0.3, 0.5, 0.6, 0.7, 1.0])
    assert augment(masks, 15, 0.5, 0.7).tolist() == pytest.approx([0, 0.02, 1 / 30, 0.6, 10.5, 15])

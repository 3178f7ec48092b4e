"""The attention edit, against an explicit softmax."""

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.control.attention import (
    attention_change,
    attention_map,
    join_heads,
    joint_attention_change,
    split_heads,
    token_weights,
)
from pico.tests.reference import explicit_attention


def test_eq14_is_a_scaled_softmax():
    q = torch.tensor([[2 * math.log(3), 0, 0, 0]])
    assert attention_map(q, torch.eye(4)[:2])[0].tolist() == pytest.approx([0.75, 0.25])


@given(st.integers(0, 2**32), st.integers(1, 3), st.integers(1, 4))
def test_plain_attention_plus_the_change_is_eq11(seed, images, heads):
    torch.manual_seed(seed)
    q, k, v = torch.randn(images, 6, heads * 4), *torch.randn(2, images, 5, heads * 4)
    weights = 15 * torch.rand(images, 6, 5)
    edited = explicit_attention(q, k, v, heads) + attention_change(q, k, v, heads, weights)
    torch.testing.assert_close(edited, explicit_attention(q, k, v, heads, weights), atol=1e-4, rtol=1e-4)


@given(st.integers(0, 2**32), st.integers(1, 3), st.integers(1, 3), st.sets(st.integers(0, 11), min_size=1))
def test_so_is_the_joint_change_with_more_weighted_tokens_than_a_head_has_channels(
    seed, images, heads, chosen
):
    torch.manual_seed(seed)
    q, k, v = torch.randn(images, 6, heads * 4), *torch.randn(2, images, 18, heads * 4)
    tokens, weights = torch.tensor(sorted(chosen)), torch.ones(images, 6, 18)
    weights[..., tokens] = 15 * torch.rand(images, 6, len(tokens))
    change = joint_attention_change(
        lambda *given: join_heads(torch.nn.functional.scaled_dot_product_attention(*given)),
        *(split_heads(tensor, heads) for tensor in (q, k, v)),
        tokens,
        weights[..., tokens],
    )
    edited = explicit_attention(q, k, v, heads) + change
    torch.testing.assert_close(edited, explicit_attention(q, k, v, heads, weights), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_scores_past_the_range_of_half_precision_stay_finite(dtype):
    q, k, v = torch.full((3, 1, 4, 64), 200.0, dtype=dtype)
    change = attention_change(q, k, v, 1, torch.full((1, 4, 4), 2.0))
    assert change.dtype == dtype
    assert change.unique().tolist() == [200]


def test_tokens_take_their_groups_weight_and_the_rest_keep_1():
    group_weights = torch.tensor([[[4.0, 0.0], [2.0, 0.5]]])
    expected = [[[1, 4, 3, 2, 1], [1, 0, 0.25, 0.5, 1]]]
    assert token_weights(group_weights, [[1, 2], [2, 3]], 5).tolist() == expected

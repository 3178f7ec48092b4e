"""What the attention edit should be, by an explicit softmax."""

import torch

from pico.tests.reference import explicit_attention


def paper_weights(tokens, starts=(0,), grid=(8, 8), split=4):
    """For "a red circle and a blue square" with the circle on the left: γ inside, 0 outside."""
    weights = torch.ones(*grid, tokens)
    for start in starts:
        weights[..., start + 1 : start + 8] = 0
        weights[:, :split, start + 2 : start + 4] = 15
        weights[:, split:, start + 6 : start + 8] = 15
    return weights.flatten(0, 1)


def assert_edited(call, weights_by_slot, extra=0.0, pixels=slice(None)):
    """Chunks of the slots named are weighted so, and every other chunk is plain."""
    images = len(call["q"]) // len(call["chunks"])
    plain = torch.ones(call["q"].shape[1], call["k"].shape[1])
    weights = [weights_by_slot.get(slot, plain) for slot in call["chunks"] for _ in range(images)]
    expected = explicit_attention(call["q"], call["k"], call["v"], call["heads"], weights) + extra
    torch.testing.assert_close(call["result"][:, pixels], expected[:, pixels], atol=1e-3, rtol=1e-4)


def in_columns(grid, columns):
    """The pixels of some columns, for a grid whose middle one lies across two masks."""
    return torch.arange(grid[0] * grid[1]).view(grid)[:, columns].flatten()

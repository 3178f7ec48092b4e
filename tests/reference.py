"""Attention written out the slow way, for the tests to compare with."""

import torch


def explicit_attention(q, k, v, heads, weights=None, mask=None):
    """Softmax, times the weights, times the values: one image and one head at a time."""
    width = q.shape[-1] // heads
    result = torch.zeros(q.shape, dtype=torch.float64)
    for image in range(len(q)):
        for head in range(heads):
            part = slice(head * width, (head + 1) * width)
            scores = q[image, :, part].double() @ k[image, :, part].double().T / width**0.5
            if mask is not None:
                scores += mask[image]
            shares = torch.exp(scores - scores.max(dim=1, keepdim=True).values)
            shares /= shares.sum(dim=1, keepdim=True)
            if weights is not None:
                shares *= weights[image]
            result[image, :, part] = shares @ v[image, :, part].double()
    return result.float()

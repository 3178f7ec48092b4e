"""What each token's attention is multiplied by at each pixel: equations 11 to 13.

Masks and weights are [images, concepts, height, width].
"""

import torch
from torch import Tensor


def exclusive_masks(masks: Tensor) -> Tensor:
    """Eq. 12: for each concept, the space that no other concept holds."""
    own = torch.eye(masks.shape[1], dtype=torch.bool)[..., None, None]
    return torch.stack([free_space(masks.masked_fill(row, 0))[:, 0] for row in own], dim=1)


def free_space(masks: Tensor) -> Tensor:
    """Eq. 13: the space that no concept holds, for the prompt's other words. [images, 1, height, width]."""
    return (1 - masks).prod(dim=1, keepdim=True)

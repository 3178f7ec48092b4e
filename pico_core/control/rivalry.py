"""Which concepts compete for space. A girl and her shirt do not, and nor do an apple and its table."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..concepts import Kind


def rivals_among(kinds: Sequence[Kind]) -> Tensor:
    """[concepts, concepts], true for two that compete, and for each with itself."""
    return torch.tensor([[one == other for other in kinds] for one in kinds])

"""Where the characters were in recent images, so that a later pass gives each the LoRA that it had."""

from collections import deque
from collections.abc import Hashable, Sequence
from itertools import islice
from typing import NamedTuple, Self

from torch import Tensor
from torch.nn import functional

from .following import Following

RUNS_KEPT = 64
SKETCH = 16  # cells a side
SAME_PICTURE = 0.9  # the least correlation between two sketches
ROUNDING = 1e-5


class Outcome(NamedTuple):
    sketch: Tensor
    following: Following
    notes: Sequence[str]

    @classmethod
    def of(cls, latent: Tensor, following: Following, notes: Sequence[str]) -> Self:
        return cls(_sketch(latent), following, notes)


class Outcomes:
    """Only the image passes from one sampler to the next, so it is known again by its looks, at any size."""

    def __init__(self) -> None:
        self._runs: deque[tuple[Hashable, Sequence[Outcome]]] = deque(maxlen=RUNS_KEPT)
        self.added = 0

    def add(self, key: Hashable, outcomes: Sequence[Outcome]) -> None:
        self._runs.appendleft((key, outcomes))
        self.added += 1

    def closest(
        self, key: Hashable, latent: Tensor, least: float = SAME_PICTURE, since: int = 0
    ) -> Outcome | None:
        """Of equals, the newest. `since` is an earlier value of `added`."""
        sketch, runs = _sketch(latent), islice(self._runs, self.added - since)
        kept = (each for own, outcomes in runs if own == key for each in outcomes)
        scored = [(float(each.sketch @ sketch), each) for each in kept if each.sketch.shape == sketch.shape]
        needed = max([least, *(likeness - ROUNDING for likeness, _ in scored)])
        return next((each for likeness, each in scored if likeness >= needed), None)


def _sketch(latent: Tensor) -> Tensor:
    """One image's latent, small, without its mean colour, and of length 1."""
    small = functional.adaptive_avg_pool2d(latent.float().cpu().nan_to_num().flatten(0, -3), SKETCH)
    return functional.normalize((small - small.mean(dim=(1, 2), keepdim=True)).flatten(), dim=0)

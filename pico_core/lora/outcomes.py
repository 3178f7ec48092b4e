"""Where the characters were in recent images, so that a later pass gives each the LoRA that it had."""

from collections import deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Self

from torch import Tensor
from torch.nn import functional

from .following import Following

RUNS_KEPT = 64
SKETCH = 16  # cells a side
SAME_PICTURE = 0.9  # the least correlation between two sketches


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

    def add(self, key: Hashable, outcomes: Sequence[Outcome]) -> None:
        self._runs.appendleft((key, outcomes))

    def closest(self, key: Hashable, latent: Tensor, least: float = SAME_PICTURE) -> Outcome | None:
        """Of equals, the newest."""
        sketch = _sketch(latent)
        kept = (each for own, outcomes in self._runs if own == key for each in outcomes)
        scored = [(float(each.sketch @ sketch), each) for each in kept if each.sketch.shape == sketch.shape]
        likeness, best = max(scored, key=lambda pair: pair[0], default=(least, None))
        return best if likeness >= least else None


def _sketch(latent: Tensor) -> Tensor:
    """One image's latent, small, without its mean colour, and of length 1."""
    small = functional.adaptive_avg_pool2d(latent.float().cpu().nan_to_num().flatten(0, -3), SKETCH)
    return functional.normalize((small - small.mean(dim=(1, 2), keepdim=True)).flatten(), dim=0)

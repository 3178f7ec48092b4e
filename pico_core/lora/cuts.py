"""Ways to part the one outline that a segmenter gives characters who touch. Masks are booleans."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from ..segmenting.heat_maps import lobes_of
from ..segmenting.maps import INSIDE
from .regions import distances, resized


class Cut(NamedTuple):
    pieces: Tensor  # [pieces, height, width]
    is_seen: bool  # now or earlier. Otherwise it is a guess.


def cuts_of(outline: Tensor, count: int, heat: Tensor, earlier: Tensor, stacked: bool) -> Iterator[Cut]:
    """The likeliest first. People stand side by side, unless the prompt says that they are `stacked`."""
    if len(lobes := lobes_of(outline.numpy(), heat.numpy())) == count:
        yield Cut(torch.stack(list(map(torch.from_numpy, lobes))), True)
    earlier = resized(earlier, outline.shape) >= INSIDE
    inside = earlier[2 * (earlier & outline).sum(dim=(1, 2)) > earlier.sum(dim=(1, 2))]
    if len(inside) == count:
        yield Cut(_labelled(outline, distances(inside).argmin(dim=0), count), True)
    for axis in (int(stacked), int(not stacked)):
        lines = outline.sum(dim=axis, keepdim=True)
        strips = (lines.cumsum(dim=1 - axis) - lines / 2) * count / outline.sum()  # of equal area
        yield Cut(_labelled(outline, strips.long(), count), False)


def _labelled(outline: Tensor, labels: Tensor, count: int) -> Tensor:
    return outline & (labels == torch.arange(count)[:, None, None])

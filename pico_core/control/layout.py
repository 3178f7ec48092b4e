"""Where things should stand, and a collage of them there. Attention alone does not move a thing."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from ..checking.positions import DIRECTIONS
from ..checking.requirements import Placing, Thing
from ..segmenting.cutout import Cutout, resized
from ..segmenting.segmenter import Instance

GRID = 24
FILL = 0.8  # of its region's width and height, at most
AT_HOME = 0.9  # With this share of it inside its region, a thing stays where it was drawn.


def stated_regions(placings: Sequence[Placing]) -> dict[Thing, Tensor]:
    """A strip of the picture for each subject that the prompt places, as a mask."""
    regions: dict[Thing, Tensor] = {}
    for axis in (0, 1):
        own = [each for each in placings if DIRECTIONS[each.side][0] == axis]
        order = _order(own)
        strips = max([*order.values(), 1]) + 1
        for thing, side, other in own:
            if other is None:
                order[thing] = strips - 1 if DIRECTIONS[side][1] > 0 else 0
        for thing, place in order.items():
            strip = torch.arange(GRID) * strips // GRID == place
            regions[thing] = regions.get(thing, torch.ones(GRID, GRID)) * (strip[:, None] if axis else strip)
    return {thing: region for thing, region in regions.items() if thing.is_subject and region.any()}


def _order(placings: Sequence[Placing]) -> dict[Thing, int]:
    """The number of things in a row before each."""
    pairs = [(thing, other)[:: -DIRECTIONS[side][1]] for thing, side, other in placings if other]
    order = {thing: 0 for pair in pairs for thing in pair}
    for first, second in pairs * len(pairs):
        order[second] = max(order[second], order[first] + 1)
    return order


def collage(
    pictures: Mapping[Thing, tuple[Tensor, Sequence[Instance]]], regions: Mapping[Thing, Tensor]
) -> tuple[Tensor, Tensor]:
    """From a picture of each thing alone, to one image with each in its region, and their mask."""
    first, _ = next(iter(pictures.values()))
    canvas = first.flatten(0, 1).median(dim=0).values.expand_as(first)
    size, held = canvas.shape[:2], torch.zeros(canvas.shape[:2], dtype=torch.bool)
    for thing, (image, instances) in pictures.items():
        region = resized(regions[thing] / regions[thing].max(), size)
        shares = [float(region[resized(each.mask, size)].float().mean()) for each in instances]
        cutout = Cutout.of(image, instances[shares.index(max(shares))].mask)
        if max(shares) < AT_HOME and region.any():  # A ControlNet may have put it in place already.
            room = Instance(region, 1).box
            scale = min(
                FILL * room.size[0] * size[1] / cutout.mask.shape[1],
                FILL * room.size[1] * size[0] / cutout.mask.shape[0],
                1,
            )
            cutout = cutout.scaled(scale)._replace(centre=room.centre)
        canvas, mask = cutout.pasted_on(canvas)
        held |= mask
    return canvas, held

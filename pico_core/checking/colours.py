"""Whether a thing has its stated colours, judged from the pixels inside its mask."""

from collections.abc import Sequence
from functools import cached_property

from torch import Tensor
from torch.nn import functional

from ..concepts import Kind
from ..segmenting.colour import main_colour, share_of, to_lab
from ..segmenting.cutout import SLACK, distance_from, some_of, window
from ..segmenting.segmenter import Instance
from .requirements import Requirements, Thing
from .verdict import Aspect, Finding, Status

ENOUGH = 0.25  # of a thing's pixels: a red car also has windows, tyres and highlights
MOSTLY = 0.5  # Another colour must take this share before the thing counts as wrong.
RIM = 0.3  # of a mask's depth. Masks are loose, and their rims hold the background.
SMALLEST_PART = 0.02  # of the image. The mask of eyes or a ring holds more of what is round them.
SAMPLES = 2000  # of a thing's pixels, which give a share to within a point or two
TINGE = 5  # the chroma that some pixel of a coloured picture exceeds


class Swatches:
    def __init__(self, image: Tensor, wanted: Requirements, size: Sequence[int]) -> None:
        self._image, self._wanted, self._size = image, wanted, tuple(size)

    @cached_property
    def _pixels(self) -> Tensor:
        """At the masks' size. Averaging would make colours that the image does not have."""
        picked = functional.interpolate(self._image.movedim(-1, 0)[None], self._size, mode="nearest-exact")
        return picked[0].movedim(0, -1)[..., :3].float().cpu().clamp(0, 1).expand(-1, -1, 3)

    @cached_property
    def _has_colours(self) -> bool:
        return bool(to_lab(self._pixels[::2, ::2])[..., 1:].square().sum(dim=-1).max() >= TINGE**2)

    def _core(self, instance: Instance) -> Tensor:
        near = window(instance.mask, SLACK)
        depth = distance_from(~instance.mask[near])
        return some_of(self._pixels[near], depth > RIM * depth.max(), SAMPLES)

    def fit(self, thing: Thing, instance: Instance) -> float:
        """From 0 to 1, which means that it has enough of each of the thing's colours."""
        if not thing.colours:
            return MOSTLY
        pixels, rivals = self._core(instance), self._wanted.colours.difference(thing.colours)
        least = min(share_of(colour, pixels, rivals) for colour in thing.colours)
        return min(least * len(thing.colours), 1)

    def finding(self, thing: Thing, own: Sequence[Instance]) -> Finding:
        it_is, wanted = f"the {thing.noun} {thing.verb}", " and ".join(thing.colours)
        if reason := self._why_unknown(thing, own):
            return Finding(thing, Aspect.COLOUR, Status.UNKNOWN, f"whether {it_is} {wanted}, as {reason}")
        off = [instance for instance in own if self.fit(thing, instance) < ENOUGH]
        if len(own) - len(off) >= min(thing.count or 1, len(own)):
            return Finding(thing, Aspect.COLOUR, Status.MET, f"{it_is} {wanted}")
        colour, share = main_colour(self._core(off[0]))
        if share < MOSTLY:
            seen = f"whether {it_is} {wanted}, as there are many colours"
            return Finding(thing, Aspect.COLOUR, Status.UNKNOWN, seen)
        seen = f"{it_is} {colour}, not {wanted}"
        return Finding(thing, Aspect.COLOUR, Status.UNMET, seen, off[: thing.count or 1])

    def _why_unknown(self, thing: Thing, own: Sequence[Instance]) -> str | None:
        if self._wanted.colourless:
            return "the prompt asks for a picture without colours"
        if not own:
            return "they were not found" if thing.is_plural else "it was not found"
        if thing.kind is Kind.PART and max(instance.area for instance in own) < SMALLEST_PART:
            return "they are too small" if thing.is_plural else "it is too small"
        if not self._has_colours:
            return "the picture has no colours"
        return None

"""Follows the characters of one image while it forms."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from ..segmenting.maps import INSIDE
from ..segmenting.segmenter import Segmentation
from .characters import Characters
from .identity import Search
from .regions import expected_regions, regions_of, resized

GRID = 64  # cells along the picture's longer side
ESTABLISHED = 2  # sightings
UPDATES = (0.2, 0.3, 0.4, 0.5, 0.65)  # shares of the steps. Each costs a decode.


def update_sigmas(sigmas: Sequence[float]) -> list[float]:
    """Nothing has been predicted before the first step."""
    steps = sigmas[:-1]
    due = sorted({max(round(share * len(steps)), 1) for share in UPDATES})
    return [steps[step] for step in due if step < len(steps)]


class Following:
    def __init__(self, characters: Characters, painted: Mapping[int, Tensor], size: Sequence[int]) -> None:
        """`painted` holds masks by character, and `size` is that of the regions."""
        grid = [max(round(GRID * side / max(size)), 1) for side in size]
        self.characters, self._size, self._owners = characters, size, characters.with_lora
        self.painted = {who: resized(mask, size) for who, mask in painted.items()}
        self._expected = torch.zeros(len(characters.all), *grid)
        sides = [each.side for each in characters.all[: self._owners]]
        self._expected[: self._owners] = expected_regions(sides, grid)
        self.bodies = torch.zeros(self._expected.shape, dtype=torch.bool)
        self._sightings = torch.zeros(len(characters.all), dtype=torch.long)
        self.guessed: frozenset[int] = frozenset()
        self.picture: Tensor | None = None  # the last one seen: [height, width, 3] of bytes
        self._keep_painted()

    def see(self, search: Search, picture: Tensor, seen: Segmentation) -> None:
        """A character that is lost from sight keeps its place, unless another has taken it.

        If that happens to one that was well established, the segmenter has slipped, and nothing changes.
        """
        bodies, guessed = search.find(picture / 255, seen, self.bodies)
        found, left = bodies.flatten(1).any(dim=1), self.bodies & ~bodies.any(dim=0)
        stays = ~found & (2 * left.sum(dim=(1, 2)) > self.bodies.sum(dim=(1, 2)))
        self.picture = picture
        if (~found & ~stays & (self._sightings >= ESTABLISHED))[: self._owners].any():
            return
        self.bodies, self.guessed = bodies | (left & stays[:, None, None]), guessed
        self._sightings += found
        self._keep_painted()

    def resume(self, earlier: "Following") -> None:
        """From where an earlier run on this image left each LoRA."""
        bodies = resized(earlier.bodies, self.bodies.shape[-2:]) >= INSIDE
        for who, was in zip(self.characters.owners, earlier.characters.owners, strict=True):
            if who is not None and was is not None:
                self.bodies[who], self._sightings[who] = bodies[was], ESTABLISHED * bodies[was].any()
        self._keep_painted()

    @property
    def has_everyone(self) -> bool:
        return all(map(self.is_placed, range(self._owners)))

    def is_placed(self, who: int) -> bool:
        return who in self.painted or bool(self.bodies[who].any())

    def regions(self) -> Tensor:
        """Where each LoRA acts: [characters with one, height, width]."""
        return self._with_painted(regions_of(self.bodies, self._expected))

    def masks(self) -> Tensor:
        """The same without their margins, and empty for a character that was never found."""
        return self._with_painted(self.bodies)

    def _with_painted(self, found: Tensor) -> Tensor:
        masks = resized(found[: self._owners], self._size)
        for mask in self.painted.values():
            masks = masks * (1 - mask)
        for who, mask in self.painted.items():
            masks[who] = mask
        return masks

    def _keep_painted(self) -> None:
        for who, mask in self.painted.items():
            self.bodies[who] = resized(mask, self.bodies.shape[-2:]) >= INSIDE

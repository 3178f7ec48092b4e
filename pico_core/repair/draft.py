"""A rough version of the repaired image, and the part of it that the model may paint."""

from collections.abc import Callable

import torch
from torch import Tensor

from ..checking.requirements import Thing
from ..checking.verdict import Verdict
from ..segmenting.cutout import SLACK, Cutout, grown, matte, resized
from ..segmenting.segmenter import Box, Instance
from .pixels import filled, recoloured
from .placement import best_place


class Draft:
    def __init__(self, image: Tensor, verdict: Verdict, editable: Tensor | None = None) -> None:
        """`editable` masks the only part that may change."""
        self.image = image[..., :3].float().cpu().clone()
        size = self.image.shape[:2]
        self.changed = torch.zeros(size, dtype=torch.bool)  # with a margin to blend in
        self.placed = torch.zeros_like(self.changed)  # the things that were pasted or recoloured
        self.deeds: list[str] = []
        self.disturbance = 0.0  # the summed cost of the places taken
        self.standing: dict[Thing, list[Instance]] = {
            thing: list(own) for thing, own in verdict.instances.items()
        }
        self._fixed = torch.zeros_like(self.changed) if editable is None else ~resized(editable, size)

    def __copy__(self) -> "Draft":
        copied = object.__new__(Draft)
        vars(copied).update(vars(self), deeds=list(self.deeds))
        copied.image, copied.changed, copied.placed = (
            self.image.clone(),
            self.changed.clone(),
            self.placed.clone(),
        )
        copied.standing = {thing: list(own) for thing, own in self.standing.items()}
        return copied

    def mask_of(self, instance: Instance) -> Tensor:
        return resized(instance.mask, self.changed.shape)

    def can_change(self, instance: Instance) -> bool:
        mask = self.mask_of(instance)
        return bool(mask.any() and self._fixed[mask].float().mean() < SLACK)

    def cut(self, instance: Instance) -> Cutout:
        return Cutout.of(self.image, instance.mask, self._subjects(without=instance))

    def erase(self, thing: Thing, instance: Instance) -> None:
        self.standing[thing].remove(instance)
        others = self._subjects()
        hole = grown(self.mask_of(instance)) & ~others
        self.image = filled(self.image, hole | self._subjects(SLACK)).where(hole[..., None], self.image)
        self.placed &= ~hole
        self._mark(hole)

    def recolour(self, instance: Instance, colour: str) -> None:
        mask = matte(self.image, self.mask_of(instance), self._subjects(without=instance))
        self.image = recoloured(self.image, mask, colour)
        self.placed |= mask
        self._mark(grown(mask))

    def paste(
        self, thing: Thing, cutout: Cutout, allowed: Callable[[Box], bool], towards: tuple[float, float]
    ) -> bool:
        """False if there is no room."""
        place = best_place(cutout, self.image, self._subjects() | self._fixed, allowed, towards)
        if place is None:
            return False
        cutout, mask = (
            cutout.scaled(place.scale)._replace(centre=place.box.centre),
            torch.zeros_like(self.changed),
        )
        mask[cutout.box_in(mask.shape)] = cutout.mask
        self.image[mask] = cutout.pixels[cutout.mask]
        self.disturbance += place.cost
        self.standing[thing].append(Instance(mask, 1.0))
        self.placed |= mask
        self._mark(grown(mask))
        return True

    def _mark(self, region: Tensor) -> None:
        self.changed |= region & ~self._fixed

    def _subjects(self, margin: float = 0, without: Instance | None = None) -> Tensor:
        covered = torch.zeros_like(self.changed)
        standing = {each for thing, own in self.standing.items() if thing.is_subject for each in own}
        for mask in map(self.mask_of, standing - {without}):
            covered |= grown(mask, margin) if margin else mask
        return covered

"""A rough version of the repaired image, and the part of it that the model may paint."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from ..checking.requirements import Thing
from ..checking.verdict import Verdict
from ..segmenting.cutout import SLACK, Cutout, grown, matte, resized
from ..segmenting.segmenter import Box, Instance
from .pixels import filled, patched, recoloured
from .placement import best_place

SKETCH_SIDE = 192  # the least
SHRINKS = (8, 4, 2)  # Each divides a latent cell.


class Draft:
    """Many edits are tried and few are kept, so they are tried on a small sketch. The masks have its size.

    No tensor is changed in place, which lets copies share them.
    """

    sketch: Tensor
    _image: Tensor
    _pending: list[Callable[[Tensor], Tensor]]  # edits that the sketch has, and the image has not yet

    def __init__(self, image: Tensor, verdict: Verdict, editable: Tensor | None = None) -> None:
        """`editable` masks the only part that may change."""
        self._shrink = next((each for each in SHRINKS if max(image.shape[:2]) >= each * SKETCH_SIDE), 1)
        self._start_from(image[..., :3].float().cpu())
        size = self.sketch.shape[:2]
        self.changed = torch.zeros(size, dtype=torch.bool)  # with a margin to blend in
        self.placed = self.changed  # the things that were pasted or recoloured
        self.deeds: list[str] = []
        self.disturbance = 0.0  # the summed cost of the places taken
        self.standing: dict[Thing, list[Instance]] = {
            thing: list(own) for thing, own in verdict.instances.items()
        }
        self._fixed = self.changed if editable is None else ~resized(editable, size)

    def __copy__(self) -> "Draft":
        copied = object.__new__(Draft)
        vars(copied).update(vars(self), deeds=list(self.deeds), _pending=list(self._pending))
        copied.standing = {thing: list(own) for thing, own in self.standing.items()}
        return copied

    @property
    def image(self) -> Tensor:
        """At full size."""
        while self._pending:
            self._image = self._pending.pop(0)(self._image)
        return self._image

    def can_change(self, instance: Instance) -> bool:
        mask = self._mask_of(instance)
        return bool(mask.any() and self._fixed[mask].float().mean() < SLACK)

    def cut(self, instance: Instance) -> Cutout:
        return Cutout.of(self.image, instance.mask, self._subjects(without=instance))

    def erase(self, thing: Thing, instance: Instance) -> None:
        self.standing[thing].remove(instance)
        hole = grown(self._mask_of(instance)) & ~self._subjects()
        fill = partial(patched, patch=filled(self.sketch, hole | self._subjects(SLACK)), mask=hole)
        self.sketch = fill(self.sketch)
        self._pending.append(fill)
        self.placed = self.placed & ~hole
        self._mark(hole)

    def recolour(self, instance: Instance, colour: str) -> None:
        mask = matte(self.image, instance.mask, self._subjects(without=instance))
        self._start_from(recoloured(self.image, mask, colour))
        self._place(resized(mask, self.changed.shape))

    def paste(
        self, thing: Thing, cutout: Cutout, allowed: Callable[[Box], bool], towards: tuple[float, float]
    ) -> bool:
        """False if there is no room."""
        small = cutout.scaled(1 / self._shrink)
        place = best_place(small, self.sketch, self._subjects() | self._fixed, allowed, towards)
        if place is None:
            return False
        sketch, mask = small.scaled(place.scale)._replace(centre=place.box.centre).pasted_on(self.sketch)
        if not mask.any():
            return False
        moved = cutout._replace(centre=place.box.centre)
        self._pending.append(lambda image: moved.scaled(place.scale).pasted_on(image)[0])
        self.sketch = sketch
        self.disturbance += place.cost
        self.standing[thing].append(Instance(mask, 1.0))
        self._place(mask)
        return True

    def _start_from(self, image: Tensor) -> None:
        self._image, self._pending = image, []
        self.sketch = functional.avg_pool2d(image.movedim(-1, 0), self._shrink).movedim(0, -1)

    def _place(self, mask: Tensor) -> None:
        self.placed = self.placed | mask
        self._mark(grown(mask))

    def _mark(self, region: Tensor) -> None:
        self.changed = self.changed | region & ~self._fixed

    def _mask_of(self, instance: Instance) -> Tensor:
        return resized(instance.mask, self.changed.shape)

    def _subjects(self, margin: float = 0, without: Instance | None = None) -> Tensor:
        covered = torch.zeros_like(self.changed)
        standing = {each for thing, own in self.standing.items() if thing.is_subject for each in own}
        for mask in map(self._mask_of, standing - {without}):
            covered |= grown(mask, margin) if margin else mask
        return covered

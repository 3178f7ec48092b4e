"""Repair as a fix: draft the edits, then have the model paint them in."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....pico_core.auto.policy import Attempt, Fix, NotApplicableError
from ....pico_core.repair.plan import drafted
from ....pico_core.segmenting.cutout import Cutout
from ..sampling.renderer import Renderer
from .inpainting import FREEDOMS, STEPS, inpainted


def repairs(renderer: Renderer, tries: int) -> Iterator[Fix]:
    """Each has noise of its own, and starts from the best image so far."""
    return (Fix("Repair", partial(_repaired, renderer, number)) for number in range(tries))


def _repaired(renderer: Renderer, number: int, best: Attempt) -> Attempt:
    job, freedom = renderer.job, FREEDOMS[min(number, len(FREEDOMS) - 1)]
    short = job.reseeded(job.derived_seed(("repair", number))).shortened(STEPS, freedom.start)
    renderer.require(short.steps, decodes=1.5)
    donors = {
        thing: Cutout.of(solo.image, solo.instances[0].mask) for thing, solo in renderer.solos.items() if solo
    }
    editable = None if job.mask is None else job.mask.reshape(-1, *job.mask.shape[-2:])[0].cpu()
    draft = drafted(best.image, best.verdict, donors, editable)
    if not draft.deeds:
        raise NotApplicableError("the picture has no room for the change")
    samples = inpainted(renderer, short, best.samples, draft, freedom)
    return replace(renderer.checked(samples, ", ".join(draft.deeds)), changed=draft.changed)

"""Reads who does what to whom from the pixels. Nothing here is learned."""

import math
from enum import Enum

import torch
from scipy import ndimage
from torch import Tensor

from ...pico_core.roles.triads import Triad
from ..miniature.judge import SPECK, read
from ..miniature.scenes import COLOURS, GROUND, Thing
from .world import NOUNS, VERBS

TOLERANCE = 22.5  # degrees: half the angle between two verbs


class Outcome(Enum):
    RIGHT = "right"
    SWAPPED = "swapped"  # the reversed prompt's picture
    MISPLACED = "misplaced"  # both things, in neither order
    ONE = "one"
    NONE = "none"


# Only a right picture reaches the study's mark of success.
LIKERT = {Outcome.RIGHT: 5, Outcome.SWAPPED: 3, Outcome.MISPLACED: 3, Outcome.ONE: 2, Outcome.NONE: 1}


def judge(image: Tensor, triad: Triad) -> Outcome:
    """`image` is [height, width, 3] in 0..1."""
    seen = _locate(image)
    agents, patients = (
        [place for thing, place in seen if thing == NOUNS[noun]] for noun in (triad.subject, triad.object)
    )
    if not (agents and patients):
        return Outcome.ONE if agents or patients else Outcome.NONE
    if len(agents) + len(patients) > 2:
        return Outcome.MISPLACED
    (agent_y, agent_x), (patient_y, patient_x) = agents[0], patients[0]
    angle = math.degrees(math.atan2(patient_y - agent_y, patient_x - agent_x))
    error = abs((angle - VERBS[triad.verb] + 180) % 360 - 180)
    if error < TOLERANCE:
        return Outcome.RIGHT
    return Outcome.SWAPPED if error > 180 - TOLERANCE else Outcome.MISPLACED


def _locate(image: Tensor) -> list[tuple[Thing | None, tuple[float, float]]]:
    """Each blot, as the shapes judge reads it alone, with its centre of mass."""
    palette = torch.tensor([GROUND, *COLOURS.values()])
    labels, count = ndimage.label((image[:, :, None].float() - palette).norm(dim=-1).argmin(dim=-1) > 0)
    blots = [blot for label in range(1, count + 1) if (blot := labels == label).sum() > SPECK]
    return [
        (read(image.where(torch.from_numpy(blot)[..., None], palette[0]))[0], ndimage.center_of_mass(blot))
        for blot in blots
    ]

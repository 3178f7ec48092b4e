"""GenEval's six tasks and its rules (Ghosh et al., 2023), for whatever finds the objects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

TASKS = ("single", "two", "count", "colour", "position", "binding")
OPPOSITE = {"left of": "right of", "right of": "left of", "above": "below", "below": "above"}
POSITION_MARGIN = 0.1  # of the two boxes' summed extents

type Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class Requirement:
    label: str
    count: int = 1
    exact: bool = False  # Otherwise further copies do no harm.
    colour: str | None = None
    position: tuple[str, int] | None = None  # a relation, and the index of the requirement that it is to


class Detection(NamedTuple):
    label: str
    colours: frozenset[str]
    box: Box


class Reading(NamedTuple):
    """What a judge sees in an image."""

    things: list[Detection]
    malformed: int = 0  # blots that are no shape, or of no colour
    flaws: int = 0  # seams and holes in the ground

    def passes(self, requirements: Sequence[Requirement]) -> bool:
        """Stricter than GenEval, which asks only that the requirements are met."""
        return not (self.malformed or self.flaws) and satisfied(requirements, self.things)


def relations(box: Box, other: Box) -> set[str]:
    """Where `box` lies from `other`: none, one or two of the four relations."""
    offsets = [(box[axis] + box[axis + 2] - other[axis] - other[axis + 2]) / 2 for axis in (0, 1)]
    found = set()
    for axis, names in enumerate([("left of", "right of"), ("above", "below")]):
        extents = box[axis + 2] - box[axis] + other[axis + 2] - other[axis]
        if abs(offsets[axis]) - POSITION_MARGIN * extents > 0.5 * math.hypot(*offsets):
            found.add(names[offsets[axis] > 0])
    return found


def satisfied(requirements: Sequence[Requirement], detections: Sequence[Detection]) -> bool:
    """Whether the requirements can each be given detections of their own that meet them."""
    choices = []
    for wanted in requirements:
        same = [index for index, seen in enumerate(detections) if seen.label == wanted.label]
        if wanted.exact and len(same) != wanted.count:
            return False
        fitting = [index for index in same if wanted.colour in (None, *detections[index].colours)]
        choices.append(combinations(fitting, wanted.count))
    return any(
        len(set().union(*groups)) == sum(map(len, groups))
        and _in_place(requirements, [[detections[index].box for index in group] for group in groups])
        for groups in product(*choices)
    )


def _in_place(requirements: Sequence[Requirement], boxes: Sequence[Sequence[Box]]) -> bool:
    return all(
        wanted.position[0] in relations(box, other)
        for wanted, own in zip(requirements, boxes, strict=True)
        if wanted.position
        for box, other in product(own, boxes[wanted.position[1]])
    )


def task_of(requirements: Sequence[Requirement]) -> str:
    """The hardest thing that a prompt asks for."""
    colours = sum(bool(wanted.colour) for wanted in requirements)
    applies = {
        "position": any(wanted.position for wanted in requirements),
        "count": any(wanted.exact for wanted in requirements),
        "binding": colours > 0 and len(requirements) > 1,
        "colour": colours > 0,
        "two": len(requirements) > 1,
    }
    return next((task for task, holds in applies.items() if holds), "single")

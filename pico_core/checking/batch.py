"""Checking a batch, one image at a time."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image
from torch import Tensor

from ..drawing.verdict import with_verdict
from ..report import Line
from ..segmenting.segmenter import Segmenter
from .check import check
from .requirements import Requirements

PICTURES = 16


class Checked(NamedTuple):
    passed: list[bool]
    scores: list[float]
    lines: list[Line]
    pictures: list[Image.Image]  # of the first few


def check_batch(
    images: Tensor, wanted: Requirements, segmenter: Segmenter, on_image: Callable[[], None]
) -> Checked:
    checked = Checked([], [], [], [])
    for number, image in enumerate(images, 1):
        verdict, heading = check(image, wanted, segmenter), f"Image {number}. " * (len(images) > 1)
        checked.passed.append(verdict.passed)
        checked.scores.append(verdict.score)
        checked.lines.extend(verdict.lines(heading))
        if number <= PICTURES:
            checked.pictures.append(with_verdict(image, verdict, heading))
        on_image()
    if len(images) > 1:
        checked.lines.insert(0, Line(f"{sum(checked.passed)} of {len(images)} images passed."))
    return checked

"""Tells the nodes' panels, PiCo KSampler and the console who got which LoRA."""

from collections.abc import Sequence

import torch

from ....pico_core.lora.outcomes import Outcome
from ....pico_core.lora.report import assignments, names_of, overlay, troubles
from ....pico_core.report import Line
from ..displays import IMAGES_SHOWN, lines_display
from ..panels import show_later
from ..run_log import RunLog
from .chain import Lora


def report(chain: Sequence[Lora], outcomes: Sequence[Outcome], log: RunLog) -> None:
    if not outcomes:
        return
    images, files = [each.following for each in outcomes], [lora.file for lora in chain]
    lines: list[Line] = []
    warnings = [Line(note) for note in (*outcomes[0].notes, *_left_out(chain))]
    for number, image in enumerate(images, 1):
        prefix = f"Image {number}. " * (len(images) > 1)
        lines += [line._replace(text=prefix + line.text) for line in assignments(image, files)]
        warnings += [line._replace(text=prefix + line.text) for line in troubles(image)]
    for line in lines:
        log.note(line.text)
    for line in warnings:
        log.warn(line.text)
    log.masks = torch.stack([image.masks() for image in images])

    pictures = [picture for picture in map(overlay, images[:IMAGES_SHOWN]) if picture is not None]
    for lora, who in zip(chain, images[0].characters.owners, strict=True):
        if lora.node_id:
            own = [line for line in (*lines, *warnings) if line.concept in (who, None)]
            shown = torch.cat(pictures) if pictures and lora is chain[-1] else None
            show_later(lora.node_id, lines_display(own, names_of(images[0]), shown))


def _left_out(chain: Sequence[Lora]) -> list[str]:
    return [
        f"Part of {lora.file} fits no layer of this model that can be masked. "
        f"Tensors left out: {lora.adapters.left_out}."
        for lora in chain
        if lora.adapters.left_out
    ]

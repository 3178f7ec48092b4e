"""What the control did in one run, for the sampler node's report."""

import logging
from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor

JOURNAL_KEY = "pico_journal"  # in model_options


class Look(NamedTuple):
    """Thumbnails, in bytes, of what the segmenter was shown and of the masks that came of it."""

    step: int  # the number of steps done before it
    images: Tensor  # [images, height, width, 3]
    masks: Tensor  # [images, height, width, concepts]


@dataclass
class Journal:
    lines: list[str] = field(default_factory=list)
    names: tuple[str, ...] = ()  # of the concepts
    looks: list[Look] = field(default_factory=list)
    masks: Tensor | None = None  # the last ones used: [images, concepts, height, width]

    def note(self, line: str) -> None:
        self.lines.append(line)

    def warn(self, line: str) -> None:
        """Stock samplers have no report, so the console gets it too."""
        logging.warning("PiCo: %s", line)
        self.note(line)

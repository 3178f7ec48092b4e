"""What the control did in one run, for the sampler node's report."""

import logging
from dataclasses import dataclass, field

from torch import Tensor

JOURNAL_KEY = "pico_journal"  # in model_options


@dataclass
class Journal:
    lines: list[str] = field(default_factory=list)
    masks: Tensor | None = None  # of the last look: [images, concepts, height, width]

    def note(self, line: str) -> None:
        self.lines.append(line)

    def warn(self, line: str) -> None:
        """Stock samplers have no report, so the console gets it too."""
        logging.warning("PiCo: %s", line)
        self.note(line)

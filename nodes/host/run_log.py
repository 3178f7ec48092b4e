"""What the model's patches did in one run, for the sampler node's report."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

from ...pico_core.auto.policy import Outcome
from ...pico_core.checking.verdict import Verdict
from ...pico_core.drawing.sheet import MaskUpdate
from ...pico_core.report import Line

LOG_KEY = "pico_run_log"  # in model_options


@dataclass
class RunLog:
    lines: list[Line] = field(default_factory=list)
    names: Sequence[str] = ()  # of the concepts
    updates: list[list[MaskUpdate]] = field(default_factory=list)  # of each image
    masks: Tensor | None = None  # the last ones used: [images, concepts, height, width]
    check: Callable[[Tensor], Verdict] | None = None  # of a finished latent, as the sampler holds it
    outcomes: Sequence[Outcome] = ()  # PiCo Auto's, for each image

    def note(self, text: str) -> None:
        self.lines.append(Line(text))

    def warn(self, text: str) -> None:
        """The console gets it too, for those who use no page."""
        logging.warning("PiCo: %s", text)
        self.note(text)


def log_of(model_options: dict[str, Any]) -> RunLog:
    return model_options.get(LOG_KEY) or RunLog()

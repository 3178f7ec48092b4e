"""The control during one sampler run: masks from the tracker become weights for the edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from comfy.patcher_extension import WrapperExecutor
from comfy.samplers import CFGGuider
from torch import Tensor
from torch.nn import functional

from ....pico_core.control.method import ControlMethod, Hints, nothing_seen
from ....pico_core.drawing.sheet import MaskUpdate
from ....pico_core.drawing.thumbnails import thumbnails
from ....pico_core.segmenting.segmenter import Segmenter
from ..mask_tracker import MaskTracker
from ..models.decoders import Decoder
from ..models.families import Transformer
from ..text.conditioning import Entry
from ..text.prompt import ParsedPrompt
from .edit import AttentionEdit
from .weight_maps import WeightMaps

# From a run's seed and latent shape, to how plainly its preview showed each concept.
Previewed = Callable[[int, Sequence[int]], Sequence[float] | None]


@dataclass(frozen=True, eq=False)
class Control:
    """What the node was given."""

    method: ControlMethod
    prompt: ParsedPrompt
    groups: Sequence[Sequence[int]]  # token positions of each concept, then of the prompt's other words
    transformer: Transformer | None  # None for a UNet
    hints: Hints
    decoder: Decoder
    segmenter: Segmenter
    previewed: Previewed | None


class ControlRun:
    def __init__(self, control: Control, guider: CFGGuider, sigmas: Tensor, latent_shape: torch.Size) -> None:
        self._control, self._size = control, latent_shape[-2:]
        method, concepts, sampling = (
            control.method,
            control.prompt.concepts,
            guider.inner_model.model_sampling,
        )
        self._window = [sampling.percent_to_sigma(end) for end in (method.start_percent, method.end_percent)]
        self.steps = [sigma for sigma in sigmas[:-1].tolist() if self._covers(sigma)]
        self.tracker = MaskTracker(
            guider,
            control.decoder,
            control.segmenter,
            [concept.query for concept in concepts],
            [] if control.hints.is_painted.all() else method.update_sigmas(self.steps),
            method.segments_noisy_latent,
        )
        self.edit = AttentionEdit(guider, control.prompt, control.transformer)
        self.updates: list[list[MaskUpdate]] = [[] for _ in range(latent_shape[0])]
        self._steer_by(nothing_seen(latent_shape[0], len(concepts), self._size))

    def around_conds(
        self,
        executor: WrapperExecutor,
        model: Any,
        conds: list[list[Entry] | None],
        x: Tensor,
        sigma: Tensor,
        *rest: Any,
    ) -> list[Tensor]:
        in_window = self._covers(float(sigma[0]))
        if in_window and (logits := self.tracker.update(x, sigma)) is not None:
            self._steer_by(self._control.method.smoothed(self._logits, logits) if self.updates[0] else logits)
            self._keep_thumbnails()
        self.edit.aim(conds if in_window else [])
        return executor(model, conds, x, sigma, *rest)

    def _covers(self, sigma: float) -> bool:
        start, end = self._window
        return end < sigma <= start

    def _steer_by(self, logits: Tensor) -> None:
        self._logits: Tensor = logits
        self.masks, weights = self._control.method.steer(logits, self._control.hints)
        self.edit.maps = WeightMaps(weights, self._control.groups, self._size)

    def _keep_thumbnails(self) -> None:
        images = self.tracker.thumbnails
        masks = thumbnails(
            functional.interpolate(self.masks, images.shape[1:3], mode="bilinear").movedim(1, -1)
        )
        for updates, image, own in zip(self.updates, images, masks, strict=True):
            updates.append(MaskUpdate(self.tracker.steps_done, image, own))

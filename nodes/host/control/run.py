"""The control during one sampler run: masks from the tracker become weights for the edit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import torch
from comfy.patcher_extension import WrapperExecutor
from comfy.samplers import CFGGuider
from comfy.sd import VAE
from torch import Tensor
from torch.nn import functional

from ....pico_core.checking.check import verdict_on
from ....pico_core.control.method import ControlMethod, Hints, Observation, nothing_seen
from ....pico_core.drawing.sheet import MaskUpdate
from ....pico_core.drawing.thumbnails import thumbnails
from ....pico_core.segmenting.segmenter import Segmenter
from ..mask_tracker import ROUNDING, MaskTracker
from ..models.decoders import Decoder
from ..models.families import Transformer
from ..text.conditioning import Entry
from ..text.prompt import ParsedPrompt
from .edit import AttentionEdit
from .tinting import Tints
from .weight_maps import WeightMaps

# From a run's seed and signature, to whether its preview passed the check. None if it had no preview.
type Foretold = Callable[[int, object], bool | None]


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
    vae: VAE
    colours: Mapping[str, Tensor]  # latents, if the method tints and the prompt has colours


class ControlRun:
    def __init__(self, control: Control, guider: CFGGuider, sigmas: Tensor, latent_shape: torch.Size) -> None:
        self._control, self._size = control, latent_shape[-2:]
        method, concepts, sampling = (
            control.method,
            control.prompt.concepts,
            guider.inner_model.model_sampling,
        )
        self._window = [sampling.percent_to_sigma(end) for end in (method.start_percent, method.end_percent)]
        self._schedule, self._calls = sigmas[:-1].tolist(), count()
        self._level = float("inf")  # the sigma of the latest model call
        self.steps = [sigma for sigma in self._schedule if self._covers(sigma)]
        self.tracker = MaskTracker(
            guider,
            control.decoder,
            control.segmenter,
            [*control.prompt.requirements.nouns, *(concept.query for concept in concepts)],
            [] if control.hints.is_painted.all() else method.update_sigmas(self.steps),
            method.segments_noisy_latent,
        )
        self.satisfied = False  # An update found nothing wrong, and the control has let go for good.
        self.steered: set[int] = set()  # the steps at which some weight was not 1
        self.tints = Tints(control.colours, method.strength)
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
        self._level = level = self._level_of(sigma)
        in_window = self._covers(level) and not self.satisfied
        if in_window and (logits := self.tracker.update(x, sigma, level)) is not None:
            self._update(logits)
        self.edit.aim(conds if in_window and not self.satisfied else [])
        if in_window and self._acting and not self.satisfied:
            self.steered.add(sum(step * ROUNDING >= level for step in self.steps))
        return executor(model, conds, x, sigma, *rest)

    def around_prediction(self, executor: WrapperExecutor, x: Tensor, sigma: Tensor, *rest: Any) -> Tensor:
        denoised = executor(x, sigma, *rest)
        return self.tints.applied(denoised) if self.tints.held and self._covers(self._level) else denoised

    def _level_of(self, sigma: Tensor) -> float:
        """Reading sigma waits for the GPU. With one model call a step, the schedule already tells it."""
        call = next(self._calls)
        on_schedule = call == self.tracker.steps_done < len(self._schedule)
        return self._schedule[call] if on_schedule else float(sigma[0])

    def _update(self, logits: Tensor) -> None:
        control, concepts = self._control, len(self._control.prompt.concepts)
        verdicts = [
            verdict_on(image, control.prompt.requirements, seen, 0) for image, seen in self.tracker.seen
        ]
        latest = Observation(
            logits[:, -concepts:], torch.tensor([each.shortfalls(concepts) for each in verdicts])
        )
        self._steer_by(control.method.smoothed(self._seen, latest) if self.updates[0] else latest)
        self._keep_thumbnails()
        if control.colours and (denoised := self.tracker.denoised) is not None:
            for row, ((image, _), verdict) in enumerate(zip(self.tracker.seen, verdicts, strict=True)):
                self.tints.update(row, image, denoised[row], verdict)
        busy = control.hints.painted or self.tints.held or latest.shortfalls.any()
        self.satisfied = control.method.heeds_the_check and not busy

    def _covers(self, sigma: float) -> bool:
        start, end = self._window
        return end < sigma <= start

    def _steer_by(self, seen: Observation) -> None:
        self._seen: Observation = seen
        self.masks, weights = self._control.method.steer(seen, self._control.hints)
        self._acting = bool((weights != 1).any())
        self.edit.maps = WeightMaps(weights, self._control.groups, self._size)

    def _keep_thumbnails(self) -> None:
        images = self.tracker.thumbnails
        masks = thumbnails(
            functional.interpolate(self.masks, images.shape[1:3], mode="bilinear").movedim(1, -1)
        )
        for updates, image, own in zip(self.updates, images, masks, strict=True):
            updates.append(MaskUpdate(self.tracker.steps_done, image, own))

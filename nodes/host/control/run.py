"""The control's state during one sampler run. Nothing here outlives the run."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from comfy.patcher_extension import WrapperExecutor
from comfy.samplers import CFGGuider
from torch import Tensor
from torch.nn import functional

from ....pico_core.control.method import Cast, ControlSettings, look_schedule, nothing_seen, remembered, steer
from ....pico_core.drawing.thumbnails import thumbnails
from ....pico_core.segmenting.segmenter import Segmenter
from ..models.decoders import Decoder
from ..models.families import Transformer
from ..models.memory import sampler_reloaded
from ..noise import Ranking
from ..run_log import Look
from ..text.conditioning import Entry, context_id, place_prompt
from ..text.prompt import ParsedPrompt
from .transformer_edit import OVERRIDE, AttentionOverride
from .unet_edit import with_edit
from .weight_maps import Target, WeightMaps

Callback = Callable[[int, Tensor, Tensor, int], None]
ROUNDING = 1.0001  # Samplers recompute their noise levels, and miss by a hair.


@dataclass(frozen=True, eq=False)
class Control:
    """What the node was given."""

    prompt: ParsedPrompt
    groups: Sequence[Sequence[int]]  # token positions of each concept, then of the prompt's other words
    transformer: Transformer | None  # None for a UNet
    cast: Cast
    decoder: Decoder
    segmenter: Segmenter
    settings: ControlSettings
    ranking: Ranking | None


class ControlRun:
    def __init__(self, control: Control, guider: CFGGuider, sigmas: Tensor, latent_shape: torch.Size) -> None:
        self._control, self._guider, self._shape = control, guider, latent_shape
        self._sampling = guider.inner_model.model_sampling
        self._window = [self._sampling.percent_to_sigma(percent) for percent in control.settings.window]
        self.steps = [sigma for sigma in sigmas[:-1].tolist() if self._covers(sigma)]
        self.placements = place_prompt(guider.conds, control.prompt)
        self.looks: list[Look] = []
        self.active = False  # The parsed prompt was sampled in the window.
        self.edited = False  # Its attention passed through the edit.
        self._due = [] if control.cast.is_painted.all() else look_schedule(self.steps, control.settings)
        self._done = 0
        self._predicted: Tensor | None = None
        self._logits: Tensor | None = None
        self._targets: dict[tuple[int, object], Target] = {}
        self._steer_by(nothing_seen(latent_shape[0], len(control.prompt.concepts), latent_shape[-2:]))

    def watching(self, callback: Callback | None) -> Callback:
        """The sampler's callback is the one place that sees the final prediction of each step."""

        def watch(step: int, predicted: Tensor, x: Tensor, total: int) -> None:
            self._predicted, self._done = predicted, step + 1
            if callback:
                callback(step, predicted, x, total)

        return watch

    def around_conds(
        self,
        executor: WrapperExecutor,
        model: Any,
        conds: list[list[Entry] | None],
        x: Tensor,
        sigma: Tensor,
        *rest: Any,
    ) -> list[Tensor]:
        """Gates by noise level, never by counting: many samplers call the model more than once a step."""
        self._targets = {}
        if self._covers(level := float(sigma[0])):
            self._look_if_due(level, x, sigma)
            self._targets = {
                (slot, entry["uuid"]): Target(placement, tuple(entry["area"]) if "area" in entry else None)
                for slot, entries in enumerate(conds)
                for entry in entries or ()
                if (placement := self.placements.get(context_id(entry)))
            }
        return executor(model, conds, x, sigma, *rest)

    def around_model(self, executor: WrapperExecutor, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        *inputs, options = args
        chunks = zip(options["cond_or_uncond"], options["uuids"], strict=False)
        targets = [self._targets.get(chunk) for chunk in chunks]
        if not any(targets):
            return executor(x, *args, **kwargs)
        self.active = True
        with _uncompiled():
            return self._edited_pass(executor, targets, x, inputs, options, kwargs)

    def _edited_pass(
        self,
        executor: WrapperExecutor,
        targets: Sequence[Target | None],
        x: Tensor,
        inputs: Sequence[Any],
        options: dict[str, Any],
        kwargs: dict[str, Any],
    ) -> Tensor:
        target = next(filter(None, targets))
        self._check_region(x, target)
        if (transformer := self._control.transformer) is None:
            options = with_edit(options, executor.class_obj.diffusion_model, self._maps, targets)
            result = executor(x, *inputs, options, **kwargs)
            self.edited |= self._maps.were_read
            return result
        references = [latent.shape for latent in kwargs.get("ref_latents", ())]
        layout = transformer.layout(target.placement.context_length, x.shape, references)
        weighted = [
            self._maps.weighted_tokens(each, layout.grid, x.device) if each else None for each in targets
        ]
        override = AttentionOverride(options, layout, weighted, self._maps.images)
        result = executor(x, *inputs, options | {OVERRIDE: override}, **kwargs)
        override.check_shapes()
        self.edited |= override.matches > 0
        return result

    def _covers(self, sigma: float) -> bool:
        start, end = self._window
        return end < sigma <= start

    def _look_if_due(self, level: float, x: Tensor, sigma: Tensor) -> None:
        later = [due for due in self._due if due * ROUNDING < level]
        if len(later) == len(self._due):
            return
        if self._control.settings.looks_at_noisy_latent:
            # The host's x grows with the noise level. DDIM's z_t, like the model's input, does not.
            self._look(self._sampling.calculate_input(sigma, x))
        elif self._predicted is not None:
            self._look(self._predicted)
        self._due = later

    def _look(self, latents: Tensor) -> None:
        control, seen, shown = self._control, [], []
        queries = [concept.query for concept in control.prompt.concepts]
        with sampler_reloaded(self._guider, self._shape):
            for latent in latents:
                image = control.decoder(latent[None])
                seen.append(control.segmenter.look(image, queries).logits)
                shown.append(thumbnails(image[..., :3]))
        logits, images = torch.cat(seen), torch.cat(shown)
        if logits.isnan().any():
            raise ValueError(
                "PiCo Referring Mask Control: the decoded image is NaN. A half-precision VAE or model that "
                "overflows is the usual cause: start ComfyUI with --fp32-vae."
            )
        self._logits = remembered(self._logits, logits, control.settings)
        self._steer_by(self._logits)
        masks = functional.interpolate(self.masks, images.shape[1:3], mode="bilinear")
        self.looks.append(Look(self._done, images, thumbnails(masks.movedim(1, -1))))

    def _steer_by(self, logits: Tensor) -> None:
        self.masks, weights = steer(logits, self._control.cast, self._control.settings)
        self._maps = WeightMaps(weights, self._control.groups, self._shape[-2:])

    def _check_region(self, x: Tensor, target: Target) -> None:
        expected = tuple(self._maps.region(target).shape[-2:])
        if x.shape[-2:] != expected:
            raise ValueError(
                f"PiCo Referring Mask Control: the masks cover {expected} latent cells, but the model was "
                f"given {tuple(x.shape[-2:])}. Tiled samplers do this: give them the uncontrolled model."
            )


def _uncompiled() -> AbstractContextManager[object]:
    """The host's compile node never rechecks patches, so its graph would have the edit always or never.

    A torch with no stances is too old to skip those checks.
    """
    return getattr(torch.compiler, "set_stance", nullcontext)("force_eager")

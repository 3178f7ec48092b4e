"""Applies weights to the parsed prompt's attention, in whichever model calls carry it."""

from collections.abc import Sequence
from typing import Any

import torch
from comfy.patcher_extension import WrapperExecutor
from comfy.samplers import CFGGuider
from torch import Tensor

from ..models.families import Transformer
from ..text.conditioning import Entry, context_id, place_prompt
from ..text.prompt import ParsedPrompt
from .transformer_edit import OVERRIDE, AttentionOverride
from .unet_edit import with_edit
from .weight_maps import Target, WeightMaps

CONTEXT = 2  # among the model's arguments after x


class AttentionEdit:
    maps: WeightMaps  # The owner sets it, and replaces it at each mask update.

    def __init__(self, guider: CFGGuider, prompt: ParsedPrompt, transformer: Transformer | None) -> None:
        self._transformer = transformer
        self._targets: dict[tuple[int, object], Target] = {}
        self.placements = place_prompt(guider.conds, prompt)
        self.active = False  # The parsed prompt was sampled while the edit was aimed.
        self.edited = False  # Its attention passed through the edit.

    def aim(self, conds: Sequence[Sequence[Entry] | None]) -> None:
        """The next model calls are for these entries. With none, they are left alone."""
        self._targets = {
            (slot, entry["uuid"]): Target(placement, tuple(entry["area"]) if "area" in entry else None)
            for slot, entries in enumerate(conds)
            for entry in entries or ()
            if (placement := self.placements.get(context_id(entry)))
        }

    def around_model(self, executor: WrapperExecutor, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        *inputs, options = args
        chunks = zip(options["cond_or_uncond"], options["uuids"], strict=False)
        targets = [self._targets.get(chunk) for chunk in chunks]
        if not any(targets):
            return executor(x, *args, **kwargs)
        self.active = True
        # TorchCompileModel never rechecks patches, so its graph would have the edit always or never.
        with torch.compiler.set_stance("force_eager"):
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
        if (transformer := self._transformer) is None:
            options = with_edit(
                options, executor.class_obj.diffusion_model, self.maps, targets, keys=inputs[CONTEXT].shape[1]
            )
            result = executor(x, *inputs, options, **kwargs)
            self.edited |= self.maps.were_read
            return result
        layout = transformer.layout(target.placement.context_length, x.shape, transformer.references(kwargs))
        weighted = [
            self.maps.weighted_tokens(each, layout.grid, x.device) if each else None for each in targets
        ]
        override = AttentionOverride(options, layout, weighted, self.maps.images)
        result = executor(x, *inputs, options | {OVERRIDE: override}, **kwargs)
        override.check_shapes()
        self.edited |= override.matches > 0
        return result

    def _check_region(self, x: Tensor, target: Target) -> None:
        expected = tuple(self.maps.region(target).shape[-2:])
        if x.shape[-2:] != expected:
            raise ValueError(
                f"PiCo Referring Mask Control: the masks cover {expected} latent cells, but the model was "
                f"given {tuple(x.shape[-2:])}. Tiled samplers do this: give them the uncontrolled model."
            )

"""Counts the network calls of a run on a miniature, under the names of their full-size prices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from ...nodes.host.control.transformer_edit import OVERRIDE
from ...pico_core.segmenting.segmenter import Segmentation
from ..harness.rig import Rig
from ..miniature.scenes import IMAGE_SIZE
from .degraded import Wrapped


@dataclass(frozen=True)
class CountedSegmenter(Wrapped):
    calls: Counter[str]

    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        self.calls.update(vision=len(images), query=len(images) * len(queries))
        return self.segmenter.segment(images, queries)


def counting(rig: Rig, calls: Counter[str]) -> Rig:
    """The hooks stay on the rig's networks, so they see the calls of every clone of the model too."""

    def on_model(_: nn.Module, args: tuple[Tensor, ...], kwargs: dict[str, Any]) -> None:
        images = len(args[0])
        calls.update(evaluation=images, edit=images * (OVERRIDE in kwargs["transformer_options"]))

    rig.model.model.diffusion_model.register_forward_pre_hook(on_model, with_kwargs=True)
    rig.vae.first_stage_model.decoder.register_forward_pre_hook(
        lambda _, args: calls.update(decode=len(args[0]))
    )
    encode = rig.vae.first_stage_model.encode

    def on_encode(images: Tensor) -> Tensor:
        """The control's colour patches are no larger at full size."""
        side = images.shape[-1]
        calls["encode" if side >= IMAGE_SIZE else "patch"] += len(images)
        return encode(images)

    rig.vae.first_stage_model.encode = on_encode
    return rig.but(segmenter=CountedSegmenter(rig.segmenter, calls))

"""The LoRAs during one sampler run: what the tracker sees becomes the regions in which they act."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from comfy.patcher_extension import WrapperExecutor
from comfy.samplers import CFGGuider
from comfy.sd import VAE
from torch import Tensor

from ....pico_core.lora.characters import Characters
from ....pico_core.lora.following import Following, update_sigmas
from ....pico_core.lora.identity import Search
from ....pico_core.lora.outcomes import Outcome, Outcomes
from ....pico_core.segmenting.segmenter import Segmenter
from ..mask_tracker import ROUNDING, MaskTracker
from ..models.decoders import Decoder
from ..models.default_segmenter import default_segmenter
from ..models.families import Transformer
from ..sampling.job import SETTLED
from ..text.conditioning import Entry
from ..text.prompt import ParsedPrompt
from .chain import Lora, painted_masks
from .model_calls import ModelCalls

OUTCOMES = Outcomes()  # A hires pass is a run of its own, often through another sampler node.


@dataclass(frozen=True, eq=False)
class Setup:
    """What the chain of nodes was given."""

    chain: Sequence[Lora]
    transformer: Transformer | None  # None for a UNet
    vae: VAE
    decoder: Decoder

    def segmenter(self) -> Segmenter:
        """One that is connected to any node serves them all, so the default is loaded only to sample."""
        connected = [lora.segmenter for lora in self.chain if lora.segmenter]
        return connected[-1] if connected else default_segmenter()

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(lora.concept for lora in self.chain)


class LoraRun:
    def __init__(
        self,
        setup: Setup,
        guider: CFGGuider,
        prompt: ParsedPrompt,
        characters: Characters,
        sigmas: Tensor,
        latent_shape: torch.Size,
    ) -> None:
        self._setup, self._characters = setup, characters
        self._settled = bool(sigmas[0] < guider.inner_model.model_sampling.percent_to_sigma(SETTLED))
        self._search = Search(characters, prompt.requirements)
        self._images = [
            Following(characters, painted_masks(setup.chain, characters, image), latent_shape[-2:])
            for image in range(latent_shape[0])
        ]
        self.calls = ModelCalls(guider, setup.chain, prompt, characters, setup.transformer)
        self._due = update_sigmas(sigmas.tolist())
        self.tracker: MaskTracker | None = None
        if not self._images[0].has_everyone:  # Painted masks need none.
            self.tracker = MaskTracker(
                guider, setup.decoder, setup.segmenter(), self._search.queries, self._due
            )
        self._watching = True
        self._aim()

    def start_from(self, latent: Tensor, is_clean: bool) -> None:
        """A later stage of KSampler (Advanced) is handed a latent that is not clean, but still noisy."""
        for following, own in zip(self._images, latent, strict=True):
            if earlier := OUTCOMES.closest(self._setup.key, own):
                following.resume(earlier.following)
        if self.tracker and is_clean:
            self.tracker.segment(latent)
            self._see(self.tracker)
            self._watching = not (self._settled and all(each.has_everyone for each in self._images))
        self._aim()

    def around_conds(
        self,
        executor: WrapperExecutor,
        model: Any,
        conds: list[list[Entry] | None],
        x: Tensor,
        sigma: Tensor,
        *rest: Any,
    ) -> list[Tensor]:
        if self.tracker and self._watching:
            level = float(sigma[0])  # This waits for the GPU, so it stops after the last update.
            self._watching = level > min(self._due, default=level) * ROUNDING
            if self.tracker.update(x, sigma, level) is not None:
                self._see(self.tracker)
                self._aim()
        self.calls.aim(conds)
        return executor(model, conds, x, sigma, *rest)

    def finish(self, samples: Tensor, notes: Sequence[str]) -> None:
        images = zip(samples, self._images, strict=True)
        OUTCOMES.add(self._setup.key, [Outcome.of(own, following, notes) for own, following in images])

    def _see(self, tracker: MaskTracker) -> None:
        for following, picture, (_, seen) in zip(self._images, tracker.thumbnails, tracker.seen, strict=True):
            following.see(self._search, picture, seen)

    def _aim(self) -> None:
        regions = torch.stack([each.regions() for each in self._images], dim=1)
        nowhere = regions.new_zeros(regions.shape[1:])
        self.calls.regions = torch.stack(
            [nowhere if who is None else regions[who] for who in self._characters.owners]
        )

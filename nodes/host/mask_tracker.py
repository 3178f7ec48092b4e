"""Follows the concepts' masks while an image forms. It lives for one sampler run."""

from collections.abc import Callable, Sequence

import torch
from comfy.samplers import CFGGuider
from torch import Tensor

from ...pico_core.drawing.thumbnails import thumbnails
from ...pico_core.segmenting.segmenter import Segmentation, Segmenter
from .models.decoders import Decoder
from .models.memory import sampler_reloaded

type Callback = Callable[[int, Tensor, Tensor, int], None]
ROUNDING = 1.0001  # Samplers recompute their sigmas, and miss by a hair.


class MaskTracker:
    def __init__(
        self,
        guider: CFGGuider,
        decoder: Decoder,
        segmenter: Segmenter,
        queries: Sequence[str],
        update_sigmas: Sequence[float],
        noisy: bool = False,
    ) -> None:
        """With `noisy` it segments the sampler's latent, and otherwise the last predicted clean image."""
        self._guider, self._decoder, self._segmenter, self._queries = guider, decoder, segmenter, queries
        self._due, self._noisy = update_sigmas, noisy
        self.denoised: Tensor | None = None
        self.steps_done = 0
        self.thumbnails = torch.empty(0)  # of the images last segmented
        self.seen: list[tuple[Tensor, Segmentation]] = []  # each of them, with its segmentation

    def watching(self, callback: Callback | None) -> Callback:
        """The sampler's callback is the one place that sees the final prediction of each step."""

        def watch(step: int, denoised: Tensor, x: Tensor, total: int) -> None:
            self.denoised, self.steps_done = denoised, step + 1
            if callback:
                callback(step, denoised, x, total)

        return watch

    def update(self, x: Tensor, sigma: Tensor, level: float) -> Tensor | None:
        """New logits, if an update is due. It goes by sigma: many samplers call the model twice a step."""
        later = [due for due in self._due if due * ROUNDING < level]
        if len(later) == len(self._due):
            return None
        self._due = later
        if self._noisy:  # ComfyUI's x grows with sigma. DDIM's z_t, like the model's input, does not.
            return self.segment(self._guider.inner_model.model_sampling.calculate_input(sigma, x))
        return None if self.denoised is None else self.segment(self.denoised)

    def segment(self, latents: Tensor) -> Tensor:
        self.seen = []
        with sampler_reloaded(self._guider, latents.shape):
            for latent in latents:
                image = self._decoder(latent[None])
                self.seen.append((image[0], self._segmenter.segment(image, self._queries)))
        logits = torch.cat([segmentation.logits for _, segmentation in self.seen])
        self.thumbnails = torch.cat([thumbnails(image[None, ..., :3]) for image, _ in self.seen])
        if logits.isnan().any():
            raise ValueError(
                "PiCo cannot make masks: the decoded image is NaN. A half-precision VAE or model that "
                "overflows is the usual cause: start ComfyUI with --fp32-vae."
            )
        return logits

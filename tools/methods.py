"""The compared ways of making one image. Each takes a rig and a seed, and gives [height, width, 3]."""

from collections.abc import Callable
from functools import partial

import comfy.sample
import torch
from torch import Tensor

from ..nodes.host.decoders import choose_decoder
from ..nodes.host.noise import fitted, noise_of_each
from ..pico_core.method import Method
from ..pico_core.scores import itm_score
from ..pico_core.search import SearchSettings, noise_score
from ..pico_core.seeds import draw_candidates
from .rig import Rig


def plain(rig: Rig, seed: int) -> Tensor:
    return rig.decode(rig.sample_stock(seed))[0]


def pico(rig: Rig, seed: int, method: str = "balanced", pick: bool = True, control: bool = True) -> Tensor:
    ranking = rig.score(seed, method=method)[0] if pick else None
    model = rig.control(method=method, ranking=ranking) if control else rig.model
    return rig.decode(rig.sample(seed, model=model, ranking=ranking)[0])[0]


def tournament(rig: Rig, seed: int, field: int, cuts: tuple[float, ...] = ()) -> Tensor:
    """Render `field` seeds, drop the worse half at each cut, and keep the best finished image.

    The seeds, the segmenter, the score and the tiny decoder are the ones that PiCo has.
    """
    latent = fitted(rig.latent, rig.model)
    noise = noise_of_each(draw_candidates(seed, 1, field).seeds, latent)
    samples, start = torch.zeros_like(noise), 0
    for end in (round(cut * rig.steps) for cut in cuts):
        samples, predicted = _advance(rig, noise, samples, start, end, seed)
        decoder = choose_decoder(rig.model, rig.vae, Method.BALANCED, tiny=True)
        samples = samples[_scores(rig, decoder(predicted)).topk(len(samples) // 2).indices]
        noise, start = torch.zeros_like(samples), end
    images = rig.vae.decode(_advance(rig, noise, samples, start, rig.steps, seed)[0])
    return images[_scores(rig, images).argmax()]


def _advance(
    rig: Rig, noise: Tensor, samples: Tensor, start: int, end: int, seed: int
) -> tuple[Tensor, Tensor]:
    """The latents at a later step, as KSampler (Advanced) leaves them, and the last prediction of x0."""
    predictions = []
    samples = comfy.sample.sample(
        *(
            rig.model,
            noise,
            rig.steps,
            rig.cfg,
            rig.sampler_name,
            rig.scheduler,
            rig.positive,
            rig.negative,
            samples,
        ),
        start_step=start,
        last_step=end,
        callback=lambda step, predicted, x, total: predictions.append(predicted),
        disable_pbar=True,
        seed=seed + start,  # Ancestral samplers must not add the same noise again.
    )
    return samples, predictions[-1]


def _scores(rig: Rig, images: Tensor) -> Tensor:
    logits, embeddings = rig.segmenter.look(images, [concept.query for concept in rig.concepts.concepts])
    itm = itm_score(embeddings, rig.segmenter.embed(rig.concepts.text))
    return noise_score(itm, logits.sigmoid(), SearchSettings(), rig.concepts.apart)


METHODS: dict[str, Callable[[Rig, int], Tensor]] = {
    "plain": plain,
    "pick_only": partial(pico, control=False),
    "control_only": partial(pico, pick=False),
    "default": pico,
    "paper": partial(pico, method="paper"),
    "best_of_4": partial(tournament, field=4),
    "pruning": partial(tournament, field=8, cuts=(0.25, 0.5)),  # Progressive Seed Pruning
}
ABLATIONS: dict[str, Callable[[Rig, int], Tensor]] = {
    "paper_pick_only": partial(pico, method="paper", control=False),
    "paper_control_only": partial(pico, method="paper", pick=False),
}

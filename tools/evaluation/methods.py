"""The compared ways of making one image. Each takes a rig and a seed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import comfy.sample
import torch
from torch import Tensor

from ...nodes.host.models.decoders import choose_decoder
from ...nodes.host.noise import fitted, noise_of_each
from ...nodes.host.run_log import LOG_KEY, RunLog
from ...pico_core.checking.verdict import Verdict
from ...pico_core.picking.candidates import draw_candidates
from ...pico_core.picking.methods import BalancedPicking
from ...pico_core.picking.search import Scorer
from ..harness.rig import Rig


class Result(NamedTuple):
    image: Tensor  # [height, width, 3]
    verdict: Verdict | None = None  # if the method knows more than a check of the image would


def plain(rig: Rig, seed: int) -> Result:
    return Result(rig.decode(rig.sample_stock(seed))[0])


def auto(rig: Rig, seed: int) -> Result:
    """Between stock nodes."""
    patched, log = rig.with_auto(), RunLog()
    patched.model.model_options[LOG_KEY] = log
    image = rig.decode(rig.sample_stock(seed, model=patched.model, positive=patched.encode(rig.prompt)))[0]
    return Result(image, log.outcomes[0].best.verdict if log.outcomes else None)


def staged(rig: Rig, seed: int, method: str = "balanced", pick: bool = True, control: bool = True) -> Result:
    ranking = rig.score(seed, method=method)[0] if pick else None
    model = rig.control(method=method, ranking=ranking) if control else rig.model
    return Result(rig.decode(rig.sample(seed, model=model, ranking=ranking)[0])[0])


def oracle(rig: Rig, seed: int, is_right: Callable[[Tensor], bool]) -> Result:
    """The judge itself chooses among four seeds: the most that any best-of-4 can reach."""
    images = _finalists(rig, seed, field=4)
    return Result(next(filter(is_right, images), images[0]))


def tournament(rig: Rig, seed: int, field: int, cuts: tuple[float, ...] = ()) -> Result:
    """Keep the best finalist. The seeds, the segmenter, the check and the tiny decoder are PiCo's."""
    images = _finalists(rig, seed, field, cuts)
    return Result(images[_scores(rig, images).argmax() if len(images) > 1 else 0])


def _finalists(rig: Rig, seed: int, field: int, cuts: tuple[float, ...] = ()) -> Tensor:
    """Render `field` seeds, and drop the worse half at each cut."""
    latent = fitted(rig.latent, rig.model)
    noise = noise_of_each(draw_candidates(seed, 1, field).seeds, latent)
    samples, start = torch.zeros_like(noise), 0
    for end in (round(cut * rig.steps) for cut in cuts):
        samples, predicted = _advance(rig, noise, samples, start, end, seed)
        decoder = choose_decoder(rig.model, rig.vae, tiny=True)
        samples = samples[_scores(rig, decoder(predicted)).topk(len(samples) // 2).indices]
        noise, start = torch.zeros_like(samples), end
    return rig.vae.decode(_advance(rig, noise, samples, start, rig.steps, seed)[0])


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
    prompt = rig.concepts
    scorer = Scorer(BalancedPicking(), rig.segmenter, prompt.text, prompt.concepts, prompt.requirements)
    return torch.tensor([scorer.score(0, image).score for image in images])


METHODS: dict[str, Callable[[Rig, int], Result]] = {
    "plain": plain,
    "auto": auto,
    "pick_only": partial(staged, control=False),
    "control_only": partial(staged, pick=False),
    "staged": staged,
    "paper": partial(staged, method="paper"),
    "best_of_4": partial(tournament, field=4),
    "pruning": partial(tournament, field=8, cuts=(0.25, 0.5)),  # Progressive Seed Pruning
    "pruning_1.5x": partial(tournament, field=2, cuts=(0.45,)),
}
ORACLE = "oracle_4"  # not among them, because it needs a judge
ON_REQUEST: dict[str, Callable[[Rig, int], Result]] = {
    "default": auto,  # whatever the main templates do
    "paper_pick_only": partial(staged, method="paper", control=False),
    "paper_control_only": partial(staged, method="paper", pick=False),
}

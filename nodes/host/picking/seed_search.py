"""One search, from the scorer's inputs to its ranking, contact sheet and report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from comfy.sd import VAE
from torch import Tensor

from ....pico_core.drawing.sheet import contact_sheet
from ....pico_core.picking.candidates import Candidates
from ....pico_core.picking.search import Scored, SearchSettings, rank_seeds
from ....pico_core.segmenting.segmenter import Segmenter
from ..control.patch import without_control
from ..cost import EvaluationCounter
from ..models.decoders import choose_decoder
from ..noise import Ranking, fitted
from ..text.conditioning import find_prompt
from ..text.prompt import ParsedPrompt
from .previews import HostPreviewer, Scene


class Picked(NamedTuple):
    ranking: Ranking
    sheet: Tensor
    report: str
    scored: Sequence[Scored]  # best first


def pick(
    scene: Scene,
    vae: VAE,
    prompt: ParsedPrompt,
    segmenter: Segmenter,
    candidates: Candidates,
    settings: SearchSettings,
) -> Picked:
    if not prompt.concepts:
        unscored = [Scored(seed) for seed in candidates.seeds]
        return Picked(
            Ranking(candidates.seeds, candidates.wanted, scored_shape=None),
            contact_sheet(unscored, [], candidates.wanted),
            f"No search: the prompt has no concepts. Seed {candidates.seeds[0]} is used as given.",
            unscored,
        )
    model = without_control(scene.model)
    counter = EvaluationCounter(model)
    scene = replace(scene, model=model, latent=fitted(scene.latent, model))
    images, *shape = scene.latent["samples"].shape
    decoder = choose_decoder(model, vae, settings.method, settings.tiny_decoder)
    previewer = HostPreviewer(scene, prompt, decoder, settings, len(candidates.seeds))
    ranked = rank_seeds(
        candidates, prompt.text, prompt.concepts, prompt.apart, previewer, segmenter, settings
    )

    names = [concept.phrase for concept in prompt.concepts]
    heading = (
        f"Ranked {len(ranked)} seeds ({settings.method.value}) in {counter.evaluations} model evaluations, "
        f"decoding with {decoder.name}."
    )
    seeds, peaks = zip(*((entry.seed, entry.peaks) for entry in ranked), strict=True)
    return Picked(
        Ranking(seeds, candidates.wanted, tuple(shape), counter.evaluations, peaks),
        contact_sheet(ranked, names, max(candidates.wanted, images)),
        "\n".join([heading, *_cautions(scene, prompt), "", *_table(ranked, names)]),
        ranked,
    )


def _cautions(scene: Scene, prompt: ParsedPrompt) -> list[str]:
    cautions = []
    if not any(find_prompt(context, prompt) for context, _ in scene.positive):
        cautions.append(
            "The previewed prompt is not the parsed one: the seeds were scored for the parser's concepts."
        )
    if not scene.negative and scene.cfg != 1:
        cautions.append(f"No negative is connected, so the previews ran at cfg 1, not {scene.cfg:g}.")
    if len(scene.latent["samples"]) > 1:
        cautions.append(
            "The seeds were scored on the first latent of the batch. The ranking and noise outputs give each "
            "image a ranked seed. The seed output serves only the first."
        )
    return cautions


def _table(ranked: Sequence[Scored], names: Sequence[str]) -> list[str]:
    return [
        f"{rank}. seed {entry.seed}: score {entry.score:.2f} (ITM {entry.itm:.2f}, "
        + ", ".join(f"{name} {peak:.2f}" for name, peak in zip(names, entry.peaks, strict=True))
        + ")"
        for rank, entry in enumerate(ranked, 1)
    ]

"""One search, from the scorer's inputs to its ranking."""

from dataclasses import replace
from typing import NamedTuple

from comfy.sd import VAE

from ....pico_core.picking.candidates import Candidates
from ....pico_core.picking.methods import PickingMethod
from ....pico_core.picking.ranking import PreviewedRun, Ranking, Scored
from ....pico_core.picking.search import Scorer, ranked, scored_previews
from ....pico_core.segmenting.segmenter import Segmenter
from ..cost import EvaluationCounter
from ..models.decoders import choose_decoder
from ..noise import fitted
from ..text.conditioning import find_prompt
from ..text.prompt import ParsedPrompt
from ..wrappers import without_control
from .previews import SamplerInputs, SeedPreviewer


class Picked(NamedTuple):
    ranking: Ranking
    notes: list[str]


def pick(
    inputs: SamplerInputs,
    vae: VAE,
    prompt: ParsedPrompt,
    segmenter: Segmenter,
    candidates: Candidates,
    method: PickingMethod,
    tiny_decoder: bool,
) -> Picked:
    if not prompt.concepts:
        return Picked(
            Ranking(list(map(Scored, candidates.seeds)), candidates.wanted),
            [f"No search: the prompt has no concepts. Seed {candidates.seeds[0]} is used as given."],
        )
    model = without_control(inputs.model)
    counter = EvaluationCounter(model)
    inputs = replace(inputs, model=model, latent=fitted(inputs.latent, model))
    decoder = choose_decoder(model, vae, tiny_decoder and method.allows_tiny_decoder)
    previewer = SeedPreviewer(inputs, prompt, decoder, method, len(candidates.seeds))
    entries = ranked(scored_previews(candidates.seeds, previewer, scorer_for(prompt, segmenter, method)))
    run = PreviewedRun(tuple(inputs.latent["samples"].shape[1:]))
    heading = (
        f"Ranked {len(entries)} seeds ({method.name}) in {counter.evaluations} model evaluations, "
        f"decoding with {decoder.name}."
    )
    return Picked(
        Ranking(entries, candidates.wanted, run, counter.evaluations), [heading, *_cautions(inputs, prompt)]
    )


def scorer_for(prompt: ParsedPrompt, segmenter: Segmenter, method: PickingMethod) -> Scorer:
    return Scorer(method, segmenter, prompt.text, prompt.concepts, prompt.apart)


def _cautions(inputs: SamplerInputs, prompt: ParsedPrompt) -> list[str]:
    cautions = []
    if not any(find_prompt(context, prompt) for context, _ in inputs.positive):
        cautions.append(
            "The previewed prompt is not the parsed one: the seeds were scored for the parser's concepts."
        )
    if not inputs.negative and inputs.cfg != 1:
        cautions.append(f"No negative is connected, so the previews ran at cfg 1, not {inputs.cfg:g}.")
    if len(inputs.latent["samples"]) > 1:
        cautions.append(
            "The seeds were scored on the first latent of the batch. The ranking and noise outputs give each "
            "image a ranked seed. The seed output serves only the first."
        )
    return cautions

"""The relation miniature wired to the shipped nodes, and its pictures."""

from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import comfy.sample
from torch import Tensor

from ...nodes.host.models.clipseg import ClipSegSegmenter
from ...nodes.host.noise import noise_of_each
from ...nodes.host.text.conditioning import Conditioning
from ...pico_core.roles.study.prompts import study_prompt
from ...pico_core.roles.triads import Triad
from ..harness.rig import Rig
from ..miniature import files
from ..miniature.loading import as_vae, load_clip, load_model
from ..miniature.scenes import IMAGE_SIZE
from .autoencoder import Decoder
from .model import SEGMENTER, UNET, WEIGHTS, build_unet
from .world import NOUNS, VERBS

TRIADS = [Triad(agent, verb, patient) for agent, patient in permutations(NOUNS, 2) for verb in VERBS]


def relation_rig(folder: Path = WEIGHTS) -> Rig:
    """The decoder and the segmenter are frozen, so they never come from `folder`."""
    models = (
        load_model(build_unet(), folder / UNET),
        load_clip(folder),
        as_vae(Decoder(), WEIGHTS / files.DECODER),
    )
    return Rig(*models, ClipSegSegmenter(WEIGHTS / SEGMENTER), (IMAGE_SIZE,) * 2, steps=12, cfg=4.0)


def asking_for(rig: Rig, triad: Triad) -> Rig:
    """The concepts box tells the segmenter what each noun looks like."""
    box = "\n".join(f"{noun} = {NOUNS[noun]}" for noun in (triad.subject, triad.object))
    return rig.but(prompt=study_prompt(triad), parser_inputs={"concepts": box})


def sample(rig: Rig, seeds: Sequence[int], positive: Conditioning, negative: Conditioning) -> Tensor:
    """The latent that the stock KSampler gives for each seed, in one batch."""
    empty = rig.latent["samples"]
    noise = noise_of_each(seeds, rig.latent)
    settings = rig.steps, rig.cfg, rig.sampler_name, rig.scheduler
    return comfy.sample.sample(
        rig.model, noise, *settings, positive, negative, empty.expand_as(noise), disable_pbar=True
    )


def seeds_for(triad: Triad, count: int) -> range:
    start = 1000 * TRIADS.index(triad)
    return range(start, start + count)

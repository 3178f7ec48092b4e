"""Trains the text encoder, which is then frozen, as Stable Diffusion's is.

It learns the two habits of CLIP that matter here: a noun's token knows its own adjective, and the
end and padding tokens hold the caption as a bag of words.
"""

import random
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import files
from ..architecture import TEXT_WIDTH, TOKEN_TABLE, build_clip
from ..scenes import COLOURS, MAX_OBJECTS, SHAPES, Thing, caption, random_things
from .loop import fit, initialise, save

WORDS = [*COLOURS, *SHAPES]


def train(folder: Path, steps: int = 500) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    clip = build_clip()
    encoder = clip.cond_stage_model.clip_l.transformer.text_model
    probe = nn.Linear(TEXT_WIDTH, 2 * len(WORDS))
    initialise(clip.cond_stage_model)

    @cache
    def tokenize(text: str) -> list[int]:
        return [token for token, _ in clip.tokenize(text)["l"][0]]

    def example(things: list[Thing]) -> tuple[Tensor, Tensor]:
        """Tokens, and what each should know: its own phrase, or the whole bag."""
        tokens = tokenize(caption(things))
        knows = torch.zeros(len(tokens), 2, len(WORDS))
        for colour, shape in things:
            at = tokens.index(tokenize(colour)[1])
            knows[at : at + 2, 0, WORDS.index(colour)] = knows[at + 1, 0, WORDS.index(shape)] = 1
            knows[tokens.index(tokens[-1]) :, 1, [WORDS.index(colour), WORDS.index(shape)]] = 1
        return torch.tensor(tokens), knows.flatten(1)

    def next_loss() -> Tensor:
        examples = [example(random_things(rng, rng.randint(1, MAX_OBJECTS))) for _ in range(32)]
        tokens, knows = map(torch.stack, zip(*examples, strict=True))
        errors = functional.binary_cross_entropy_with_logits(
            probe(encoder(tokens)[0]), knows, reduction="none"
        )
        return errors[:, :14].mean() + 0.2 * errors[:, 14:].mean()

    # The host's encoder adds its residuals in place.
    with torch.autograd.graph.allow_mutation_on_saved_tensors():
        fit(nn.ModuleList([encoder, probe]), next_loss, steps, rate=6e-3)

    known = torch.tensor(sorted(set(tokenize(" ".join([*WORDS, "a , and"])))))
    weights = clip.cond_stage_model.state_dict()
    save(
        {**weights, TOKEN_TABLE: weights[TOKEN_TABLE][known], "known_tokens": known},
        folder / files.TEXT_ENCODER,
    )

"""Trains the text encoder, which is then frozen, as Stable Diffusion's is.

It learns the two habits of CLIP that matter here: a noun's token knows its own adjective, and the
end and padding tokens hold the caption as a bag of words.
"""

import random
from functools import cache
from pathlib import Path

import torch
from comfy.sd import CLIP
from torch import Tensor, nn
from torch.nn import functional

from .. import files
from ..architecture import TEXT_WIDTH, TOKEN_TABLE, build_clip
from ..scenes import COLOURS, MAX_OBJECTS, SHAPES, Thing, caption, random_things
from .loop import fit, initialise, save

WORDS = [*COLOURS, *SHAPES]


def train(folder: Path, steps: int = 500) -> None:
    torch.manual_seed(0)
    clip = build_clip()
    encoder = clip.cond_stage_model.clip_l.transformer.text_model
    train_encoder(clip, "l", encoder, TOKEN_TABLE, folder / files.TEXT_ENCODER, steps)


def train_encoder(clip: CLIP, name: str, encoder: nn.Module, table: str, file: Path, steps: int) -> None:
    """`name` is the key of the encoder's tokens, and `table` that of its token table among the weights."""
    rng = random.Random(0)
    probe = nn.Linear(TEXT_WIDTH, 2 * len(WORDS))
    initialise(clip.cond_stage_model)

    @cache
    def tokenize(text: str, segments: tuple[int, ...] = (0, 1)) -> list[int]:
        """Start, end and padding are segment 0, and the words segment 1."""
        chunk = clip.tokenize(text, return_word_ids=True)[name][0]
        return [token for token, _, segment in chunk if segment in segments]

    def example(things: list[Thing]) -> tuple[Tensor, Tensor]:
        """Tokens, and what each should know: its own phrase, or the whole bag."""
        tokens = tokenize(caption(things))
        end = tokens.index(*tokenize(things[-1].shape, (1,))) + 1
        knows = torch.zeros(len(tokens), 2, len(WORDS))
        for colour, shape in things:
            at = tokens.index(*tokenize(colour, (1,)))
            knows[at : at + 2, 0, WORDS.index(colour)] = knows[at + 1, 0, WORDS.index(shape)] = 1
            knows[end:, 1, [WORDS.index(colour), WORDS.index(shape)]] = 1
        return torch.tensor(tokens), knows.flatten(1)

    def next_loss() -> Tensor:
        examples = [example(random_things(rng, rng.randint(1, MAX_OBJECTS))) for _ in range(32)]
        tokens, knows = map(torch.stack, zip(*examples, strict=True))
        errors = functional.binary_cross_entropy_with_logits(
            probe(encoder(tokens, None)[0]), knows, reduction="none"
        )
        return errors[:, :14].mean() + 0.2 * errors[:, 14:].mean()

    # The host's encoder adds its residuals in place.
    with torch.autograd.graph.allow_mutation_on_saved_tensors():
        fit(nn.ModuleList([encoder, probe]), next_loss, steps, rate=6e-3)

    known = torch.tensor(sorted(set(tokenize(" ".join([*WORDS, "a red, and"])))))
    owner = table.split(".")[0]
    weights = {key: w for key, w in clip.cond_stage_model.state_dict().items() if key.startswith(owner)}
    save({**weights, table: weights[table][known], "known_tokens": known}, file)

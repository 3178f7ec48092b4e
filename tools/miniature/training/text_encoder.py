"""Trains the text encoders, which are then frozen, to give what weak or strong encoders know of a caption.

Each token learns a sum of fixed random vectors, one for each thing that it should know. What is
not in the sum, no diffusion model can read from it.
"""

import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from comfy.sd import CLIP
from comfy.text_encoders.t5 import T5LayerNorm
from torch import Tensor, nn
from torch.nn import functional

from ...evaluation.geneval import OPPOSITE
from .. import files
from ..architecture import TEXT_WIDTH, TOKEN_TABLE, build_clip
from ..captions import NUMBERS, PLURALS, describe
from ..flux import T5_TABLE, build_flux_clip
from ..priors import random_scene
from ..scenes import COLOURS, SHAPES
from .corpus import UNKNOWN, token_ids, with_unknown_words, word_tokenizer
from .loop import fit, initialise, save, seeded

STEPS, BATCH, CAPTIONS = 1200, 48, 12_000
SINGULARS = {plural: shape for shape, plural in PLURALS.items()}
RELATIONS = {name.split()[0]: name for name in OPPOSITE} | {"top": "above", "under": "below"}


class Grip(NamedTuple):
    """How strongly an encoder holds each of these, beside the words themselves at 1."""

    number: float  # which number a number is
    relation: float  # which relation a relation is
    syntax: float  # which noun a colour, a number or a side belongs to
    later: float = 1.0  # a later noun or colour, of which the rest is an echo of the first


CLIP_GRIP = Grip(number=0.3, relation=0.05, syntax=0.0)
# The UNet learns CLIP_GRIP too well to fail as real models do, so it samples with this.
WEAK_GRIP = CLIP_GRIP._replace(number=0.08, later=0.67)
T5_GRIP = Grip(number=1.0, relation=1.0, syntax=0.7)


@cache
def _vector(name: str) -> Tensor:
    return torch.randn(TEXT_WIDTH, generator=torch.Generator().manual_seed(zlib.crc32(name.encode())))


def _meaning(word: str, grip: Grip) -> Tensor:
    if word in SINGULARS:
        return _vector(SINGULARS[word]) + 0.7 * _vector("<plural>")
    if word in NUMBERS.values():
        return _vector("<number>") + grip.number * _vector(word)
    if word in RELATIONS:
        return _vector("<relation>") + grip.relation * _vector(RELATIONS[word])
    if word in SHAPES or word in COLOURS:
        return _vector(word)
    return _vector("<filler>") + 0.3 * _vector(word)


def meanings(words: list[str], grip: Grip) -> tuple[list[Tensor], Tensor]:
    """Of each word in its place, and of the whole caption as a bag of words."""
    side = next((RELATIONS[word] for word in words if word in RELATIONS), None)
    placed, modifiers, bag = [], [], _vector("<end>")
    firsts: dict[bool, Tensor] = {}
    for word in words:
        meaning = _meaning(word, grip)
        is_noun, is_modifier = SINGULARS.get(word, word) in SHAPES, word in (*COLOURS, *NUMBERS.values())
        if is_noun or word in COLOURS:
            meaning = firsts.setdefault(is_noun, meaning).lerp(meaning, grip.later)
        if is_noun or is_modifier:
            bag = bag + 0.5 * meaning
        if is_modifier:
            modifiers.append(word)
        if is_noun:
            for own in filter(None, [*modifiers, side]):
                meaning = meaning + grip.syntax * _vector(f"<is {own}>")
            modifiers, side = [], side and OPPOSITE[side]
        placed.append(meaning)
    return placed, bag


def train_clip(
    folder: Path, steps: int = STEPS, name: str = files.TEXT_ENCODER, grip: Grip = CLIP_GRIP
) -> None:
    clip = build_clip()
    encoder = clip.cond_stage_model.clip_l.transformer.text_model
    _train(clip, "l", encoder, TOKEN_TABLE, grip, folder / name, steps)


def train_weak_clip(folder: Path, steps: int = STEPS) -> None:
    train_clip(folder, steps, files.WEAK_ENCODER, WEAK_GRIP)


def train_t5(folder: Path, steps: int = STEPS) -> None:
    clip = build_flux_clip()
    encoder = clip.cond_stage_model.t5xxl.transformer
    for module in encoder.modules():
        if isinstance(module, T5LayerNorm):
            nn.init.ones_(module.weight)
    _train(clip, "t5xxl", encoder, T5_TABLE, T5_GRIP, folder / files.T5, steps)


def _targets(clip: CLIP, name: str, captions: list[str], grip: Grip, length: int) -> Tensor:
    """[captions, length, width]. The end and padding tokens hold the bag of words."""
    tokenize, rows = word_tokenizer(clip, name), []
    for caption in captions:
        words = caption.split()
        placed, bag = meanings([word.rstrip(",") for word in words], grip)
        row = [_vector("<start>")] if name == "l" else []
        for word, meaning in zip(words, placed, strict=True):
            row += [meaning] * len(tokenize(word.rstrip(","))) + [_meaning(",", grip)] * word.endswith(",")
        rows.append(torch.stack((row + [bag] * length)[:length]))
    return functional.layer_norm(torch.stack(rows), [TEXT_WIDTH])


def _train(clip: CLIP, name: str, encoder: nn.Module, table: str, grip: Grip, file: Path, steps: int) -> None:
    """`name` is the key of the encoder's tokens, and `table` that of its token table among the weights."""
    rng = seeded(0)
    count = min(CAPTIONS, steps * BATCH)
    captions = ["", *(with_unknown_words(rng, str(describe(rng, random_scene(rng)))) for _ in range(count))]
    tokens = token_ids(clip, name, captions)
    targets = _targets(clip, name, captions, grip, tokens.shape[1])
    known = tokens.unique()
    known = known[~torch.isin(known, torch.tensor(word_tokenizer(clip, name)(UNKNOWN)))]

    initialise(clip.cond_stage_model.cpu())
    rows = clip.cond_stage_model.get_parameter(table)
    trained = torch.zeros(len(rows), 1).index_fill(0, known, 1)
    rows.detach().mul_(trained)
    rows.register_hook(lambda gradient: gradient * trained)

    def next_loss() -> Tensor:
        chosen = torch.randint(len(tokens), [BATCH]).index_fill(0, torch.tensor(0), 0)  # with the empty one
        errors = (encoder(tokens[chosen], None)[0] - targets[chosen]).square()
        return errors[:, :24].mean() + 0.3 * errors[:, 24:].mean()

    with torch.autograd.graph.allow_mutation_on_saved_tensors():  # ComfyUI adds its residuals in place.
        fit(encoder, next_loss, steps, rate=8e-3)

    owner = table.split(".")[0]
    weights = {key: w for key, w in clip.cond_stage_model.state_dict().items() if key.startswith(owner)}
    save({**weights, table: weights[table][known], "known_tokens": known}, file)

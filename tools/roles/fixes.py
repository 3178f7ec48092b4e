"""The ways of saving a flipped prompt that are compared."""

import zlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import nodes as stock
from torch import Tensor, nn
from torch.nn import functional

from ...nodes.host.text.conditioning import Conditioning
from ...nodes.role_check import RoleCheck
from ...pico_core.picking.candidates import draw_candidates
from ...pico_core.roles.table import Table
from ...pico_core.roles.triads import Triad
from ..harness.rig import Rig
from .judge import Outcome, judge
from .rendering import TRIADS, asking_for, sample, seeds_for
from .world import PASSIVE, triad_counts

TABLE = Table(triad_counts())


class Trial(NamedTuple):
    rig: Rig
    positive: Conditioning
    negative: Conditioning
    reversed_prompt: str
    image_encoder: nn.Module


def as_given(trial: Trial, seed: int) -> int:
    return seed


def by_scorer(trial: Trial, seed: int, ratio: int) -> int:
    return trial.rig.but(ratio=ratio).score(
        seed, positive=trial.positive, negative=trial.negative, stop_early=False
    )[2]


def by_clip(trial: Trial, seed: int, minus_reversed: bool) -> int:
    """The best of ten 3-step previews, as the relation miniature's own CLIP sees them."""
    seeds = draw_candidates(seed, 1, 10).seeds
    previews = sample(trial.rig.but(steps=3, scheduler="sgm_uniform"), seeds, trial.positive, trial.negative)
    wanted = _pooled(trial.rig, trial.rig.prompt)
    if minus_reversed:
        wanted = wanted - _pooled(trial.rig, trial.reversed_prompt)
    return seeds[int((functional.normalize(trial.image_encoder(previews)) @ wanted).argmax())]


def _pooled(rig: Rig, text: str) -> Tensor:
    return functional.normalize(rig.encode(text)[0][1]["pooled_output"])[0]


def _with_passive(rig: Rig, triad: Triad) -> Conditioning:
    passive = rig.encode(f"a {triad.object} being {PASSIVE[triad.verb]} by a {triad.subject}.")
    return stock.ConditioningConcat().concat(rig.positive, passive)[0]


class Fix(NamedTuple):
    negative: str = "usual"  # or PiCo Role Check's "reversed" or "early" one
    pick: Callable[[Trial, int], int] = as_given
    passive: bool = False  # a risky prompt is followed by its passive
    control: bool = False  # PiCo Referring Mask Control
    rival: str = "plain"  # the fix that it must beat


by_prompt, by_margin = (partial(by_clip, minus_reversed=minus) for minus in (False, True))
best_of_10, best_of_30 = (partial(by_scorer, ratio=ratio) for ratio in (10, 30))
FIXES = {
    "plain": Fix(),
    "reversed_negative": Fix("reversed"),
    "early_negative": Fix("early"),
    "passive": Fix(passive=True),
    "clip_prompt": Fix(pick=by_prompt),
    "clip_margin": Fix(pick=by_margin, rival="clip_prompt"),
    "scorer_10": Fix(pick=best_of_10),
    "early_passive": Fix("early", passive=True, rival="early_negative"),
    "early_scorer_10": Fix("early", best_of_10, rival="scorer_10"),
    "early_clip_margin": Fix("early", by_margin, rival="early_scorer_10"),
    "early_scorer_30": Fix("early", best_of_30, rival="early_scorer_10"),
    "early_scorer_10_control": Fix("early", best_of_10, control=True, rival="early_scorer_10"),
}


def flipped_triads(held_out: bool) -> list[Triad]:
    flipped = [triad for triad in TRIADS if TABLE.triads[triad.reversed()] > TABLE.triads[triad]]
    return [triad for triad in flipped if zlib.crc32(str(triad).encode()) % 2 == held_out]


def try_fix(fix: Fix, rig: Rig, triad: Triad, images: int, image_encoder: nn.Module) -> list[Outcome]:
    rig = asking_for(rig, triad)
    _, risk, reversed_prompt, reverse, early = RoleCheck.execute(rig.concepts, counts=TABLE).args
    positive = _with_passive(rig, triad) if fix.passive and risk in ("medium", "high") else rig.positive
    negative = {"usual": rig.negative, "reversed": reverse, "early": early}[fix.negative]
    trial = Trial(rig, positive, negative, reversed_prompt, image_encoder)
    seeds = [fix.pick(trial, seed) for seed in seeds_for(triad, images)]
    if fix.control:
        rig = rig.but(model=rig.control())
    return [judge(image, triad) for image in rig.vae.decode(sample(rig, seeds, positive, negative))]

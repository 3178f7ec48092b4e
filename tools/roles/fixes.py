"""The ways of saving a flipped prompt that are compared. Each gives a negative and picks seeds."""

import zlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from comfy_api.latest import io
from torch import Tensor, nn
from torch.nn import functional

from ...nodes.host.conditioning import Conditioning
from ...nodes.role_check import RoleCheck
from ...pico_core.roles.table import Table
from ...pico_core.roles.triads import Triad
from ...pico_core.seeds import draw_candidates
from ..rig import Rig
from .judge import Outcome, judge
from .rendering import TRIADS, asking_for, sample, seeds_for
from .world import triad_counts

TABLE = Table(triad_counts())


class Trial(NamedTuple):
    rig: Rig
    check: io.NodeOutput  # of PiCo Role Check
    image_encoder: nn.Module


def usual_negative(trial: Trial) -> Conditioning:
    return trial.rig.negative


def reversed_negative(trial: Trial) -> Conditioning:
    return trial.check[3]


def early_negative(trial: Trial) -> Conditioning:
    return trial.check[4]


def as_given(trial: Trial, seed: int, negative: Conditioning) -> int:
    return seed


def by_scorer(trial: Trial, seed: int, negative: Conditioning, ratio: int) -> int:
    return trial.rig.but(ratio=ratio).score(seed, negative=negative)[2]


def by_clip(trial: Trial, seed: int, negative: Conditioning, minus_reversed: bool) -> int:
    """The best of ten 3-step previews, as the relation miniature's own CLIP sees them."""
    seeds = draw_candidates(seed, 1, 10).seeds
    previews = sample(trial.rig.but(steps=3, scheduler="sgm_uniform"), seeds, negative)
    wanted = _pooled(trial.rig, trial.rig.prompt)
    if minus_reversed:
        wanted = wanted - _pooled(trial.rig, trial.check[2])
    return seeds[int((functional.normalize(trial.image_encoder(previews)) @ wanted).argmax())]


def _pooled(rig: Rig, text: str) -> Tensor:
    return functional.normalize(rig.encode(text)[0][1]["pooled_output"])[0]


class Fix(NamedTuple):
    negative: Callable[[Trial], Conditioning] = usual_negative
    pick: Callable[[Trial, int, Conditioning], int] = as_given
    control: bool = False  # PiCo Referring Mask Control
    rival: str = "plain"  # the fix that it must beat


by_prompt, by_margin = (partial(by_clip, minus_reversed=minus) for minus in (False, True))
best_of_10, best_of_30 = (partial(by_scorer, ratio=ratio) for ratio in (10, 30))
FIXES = {
    "plain": Fix(),
    "reversed_negative": Fix(reversed_negative),
    "early_negative": Fix(early_negative),
    "clip_prompt": Fix(pick=by_prompt),
    "clip_margin": Fix(pick=by_margin, rival="clip_prompt"),
    "scorer_10": Fix(pick=best_of_10),
    "early_scorer_10": Fix(early_negative, best_of_10, rival="scorer_10"),
    "early_clip_margin": Fix(early_negative, by_margin, rival="early_scorer_10"),
    "early_scorer_30": Fix(early_negative, best_of_30, rival="early_scorer_10"),
    "early_scorer_10_control": Fix(early_negative, best_of_10, control=True, rival="early_scorer_10"),
}


def flipped_triads(held_out: bool) -> list[Triad]:
    flipped = [triad for triad in TRIADS if TABLE.triads[triad.reversed()] > TABLE.triads[triad]]
    return [triad for triad in flipped if zlib.crc32(str(triad).encode()) % 2 == held_out]


def try_fix(fix: Fix, rig: Rig, triad: Triad, images: int, image_encoder: nn.Module) -> list[Outcome]:
    rig = asking_for(rig, triad)
    trial = Trial(rig, RoleCheck.execute(rig.concepts, counts=TABLE), image_encoder)
    negative = fix.negative(trial)
    seeds = [fix.pick(trial, seed, negative) for seed in seeds_for(triad, images)]
    if fix.control:
        rig = rig.but(model=rig.control())
    return [judge(image, triad) for image in rig.vae.decode(sample(rig, seeds, negative))]

"""Train the relation miniature, repeat the study on it, or try the fixes for flipped prompts."""

import argparse
from pathlib import Path

import numpy as np
import torch
from scipy import stats

from ..environment import ROOT
from ..roles import training
from ..roles.fixes import FIXES, flipped_triads, try_fix
from ..roles.judge import Outcome
from ..roles.model import WEIGHTS, load_image_encoder
from ..roles.rendering import relation_rig
from ..roles.replication import replicate


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("train", "replicate", "fixes"))
    parser.add_argument("--out", type=Path, default=ROOT / "out" / "roles", help="default: out/roles")
    parser.add_argument("--weights", type=Path, default=WEIGHTS, help="instead of the committed ones")
    parser.add_argument("--cfg", type=float, default=4.0)
    parser.add_argument("--fixes", nargs="+", choices=FIXES, default=list(FIXES), help="default: all")
    parser.add_argument("--images", type=int, default=3, help="for each prompt and fix")
    parser.add_argument("--tuning", action="store_true", help="the flipped prompts that are not held out")
    options = parser.parse_args(arguments)

    options.out.mkdir(parents=True, exist_ok=True)
    if options.action == "train":
        training.train_clip(options.out)
        training.train_unet(options.out)
        return 0
    with torch.inference_mode():
        if options.action == "replicate":
            return replicate(relation_rig(options.weights).but(cfg=options.cfg), options.out)
        _compare_fixes(options)
    return 0


def _compare_fixes(options: argparse.Namespace) -> None:
    """Intervals are at 95% and taken over prompts, since the seeds of one prompt fail together."""
    rig, encoder = relation_rig(options.weights).but(cfg=options.cfg), load_image_encoder(options.weights)
    triads = flipped_triads(held_out=not options.tuning)
    print(f"{len(triads)} prompts, {options.images} images each, CFG {options.cfg:g}")
    failures = {}
    for name in filter(options.fixes.__contains__, FIXES):
        fix = FIXES[name]
        outcomes = np.array([try_fix(fix, rig, triad, options.images, encoder) for triad in triads])
        failures[name] = failed = (outcomes != Outcome.RIGHT).mean(axis=1)
        line = f"{name:24} failed {failed.mean():.1%} ±{_margin(failed):.1%}"
        line += f", swapped {(outcomes == Outcome.SWAPPED).mean():.1%}"
        for rival in dict.fromkeys(["plain", fix.rival]):
            if rival != name and rival in failures:
                change = failed - failures[rival]
                line += f", {change.mean():+.1%} ±{_margin(change):.1%} against {rival}"
        print(line, flush=True)


def _margin(values: np.ndarray) -> float:
    return stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)

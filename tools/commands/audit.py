"""Measure the miniature's judge and segmenter on painted scenes, whose truth is known."""

import argparse
from functools import partial

import torch

from ..harness.rig import miniature_rig
from ..miniature.audit import audit_scenes, judge_pass_rates, segmenter_peaks, through_vae
from .arguments import positive


@torch.inference_mode()
def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenes", type=positive, default=1000)
    options = parser.parse_args(arguments)
    rig, scenes = miniature_rig(), audit_scenes(options.seed, options.scenes)

    painted, decoded = judge_pass_rates(scenes), judge_pass_rates(scenes, partial(through_vae, rig.vae))
    print(f"{'The judge passes':24}{'as painted':>12}{'after the VAE':>16}")
    for kind in painted:
        print(f"{kind:24}{painted[kind]:12.1%}{decoded[kind]:16.1%}")
    print("\nThe segmenter's peak: median (5th to 95th percentile)")
    for kind, (low, median, high) in segmenter_peaks(scenes, rig.segmenter).items():
        print(f"{kind:24}{median:.2f} ({low:.2f}-{high:.2f})")
    return 0

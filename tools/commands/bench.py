"""Measure what each method costs on the full-size architectures, with random weights."""

import argparse
import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import torch

from ...pico_core.segmenting.segmenter import Segmenter
from ..benchmark.full_size import (
    SIX_CONCEPTS,
    TWO_CONCEPTS,
    USUAL_RIGS,
    full_size_flux_rig,
    full_size_helpers,
    full_size_rig,
    with_concept_loras,
)
from ..benchmark.operations import Meter
from ..benchmark.resources import Usage, measure
from ..benchmark.scripted import FIRST_RENDERS, PROMPT, Script
from ..environment import announce
from ..evaluation.methods import METHODS, ON_REQUEST
from ..harness.host import has_accelerator
from ..harness.rig import Rig

NO_TINY_DECODER = {"tiny_decoder": False}
TIMED = ("plain", "auto", "control_only", "staged")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--flops", action="store_true", help="count operations, for an image that passes the check"
    )
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--model", choices=USUAL_RIGS, default="sd21", help="to time")
    parser.add_argument(
        "--size",
        type=int,
        default=None if has_accelerator() else 192,
        help="image side, for timing (default: the model's own on a GPU, otherwise 192)",
    )
    parser.add_argument(
        "--methods", nargs="*", choices=METHODS | ON_REQUEST, default=TIMED, metavar="NAME", help="to time"
    )
    parser.add_argument(
        "--cases",
        nargs="*",
        choices=FIRST_RENDERS,
        default=FIRST_RENDERS,
        help="first renders to time auto on",
    )
    parser.add_argument("--loras", action="store_true", help="also time two concept LoRAs")
    parser.add_argument("--repeats", type=int, default=3 if has_accelerator() else 1, help="for the median")
    parser.add_argument("--candidates", nargs="*", type=int, default=[10, 100], help="searches to time")
    options = parser.parse_args(arguments)
    with full_size_helpers() as segmenter:
        if options.flops:
            figures = count_sd21(segmenter) | {"sdxl": count_sdxl(segmenter)} | count_flux(segmenter)
        else:
            rig = USUAL_RIGS[options.model](segmenter)
            rig = rig.but(size=(options.size, options.size)) if options.size else rig
            figures = time_and_memory(rig, options)
    if options.json:
        print(json.dumps(figures))
    return 0


def count_sd21(segmenter: Segmenter) -> dict[str, Any]:
    """TFLOP by method at 50 steps, and under further keys for the other cases."""
    meter, rig = Meter(), full_size_rig("SD20", 512, segmenter, torch.float16)
    vae_only = rig.but(scorer_inputs=NO_TINY_DECODER, control_inputs=NO_TINY_DECODER)
    return {
        **_count(meter, "SD 2.1, 512², 50 steps", rig, METHODS),
        "full_vae": _count(meter, "with no tiny decoder", vae_only, TIMED),
        "six_concepts": _count(meter, "with six concepts", rig.but(prompt=SIX_CONCEPTS), TIMED),
        "20_steps": _count(meter, "at 20 steps", rig.but(steps=20), METHODS),
    }


def count_sdxl(segmenter: Segmenter) -> dict[str, float]:
    return _count(
        Meter(), "SDXL, 1024², 50 steps", full_size_rig("SDXL", 1024, segmenter, torch.float16), METHODS
    )


def count_flux(segmenter: Segmenter) -> dict[str, dict[str, float]]:
    meter, rig = Meter(), full_size_flux_rig(segmenter)
    return {
        "flux": _count(meter, "Flux.1 dev, 1024², 50 steps", rig, METHODS),
        "flux_template": _count(meter, "at 30 steps", rig.but(steps=30), TIMED),
    }


def _count(meter: Meter, title: str, rig: Rig, methods: Iterable[str]) -> dict[str, float]:
    costs = {name: round(meter.count(partial(METHODS[name], rig, 0)), 2) for name in methods}
    print(title)
    for name, cost in costs.items():
        print(f"  {name:14}{cost:8.1f} TFLOP{cost / costs['plain']:7.3f}×", flush=True)
    return costs | {"default": costs["auto"]}


def time_and_memory(rig: Rig, options: argparse.Namespace) -> dict[str, Any]:
    announce(f"Timing {rig.steps} steps at {rig.size[0]}². On a CPU this takes many minutes")
    rig, known = rig.but(prompt=PROMPT), METHODS | ON_REQUEST
    vae_only = rig.but(scorer_inputs=NO_TINY_DECODER, control_inputs=NO_TINY_DECODER)
    renders: dict[str, Callable[[], object]] = {"plain": partial(METHODS["plain"], rig, 0)}
    for name in options.methods:
        if known[name] is METHODS["auto"]:
            renders |= {f"auto_{case}": Script(rig, case).render for case in options.cases}
        elif name != "plain":
            renders[name] = partial(known[name], rig, 0)
            renders[f"{name}_full_vae"] = partial(known[name], vae_only, 0)
    if options.loras:
        for name, tiny in (("two_loras", True), ("two_loras_full_vae", False)):
            confined = with_concept_loras(rig.but(prompt=TWO_CONCEPTS), ("apple", "vase"), tiny)
            renders[name] = partial(METHODS["plain"], confined, 0)
    searches: dict[str, Callable[[], object]] = {
        f"{n}_candidates": partial(rig.but(ratio=n).score, 0, stop_early=False) for n in options.candidates
    }
    for name in ["plain", *options.methods]:  # The first use of a network loads it, and of a shape tunes it.
        known[name](rig.but(steps=4), 0)
    usages = _time(renders, options.repeats) | _time(searches, 1)
    return {name: usage._asdict() for name, usage in usages.items()}


def _time(works: dict[str, Callable[[], object]], repeats: int) -> dict[str, Usage]:
    usages: dict[str, Usage] = {}
    for name, work in works.items():
        seconds, peak = usages[name] = sorted(measure(work) for _ in range(repeats))[repeats // 2]
        first = next(iter(usages.values()))
        time = f"{seconds:8.2f} s{seconds / first.seconds:7.2f}×"
        print(f"{name:24}{time}{peak:8.2f} GiB{peak / first.peak_gib:7.2f}×", flush=True)
    return usages

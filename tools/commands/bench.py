"""Measure what each method costs on the full-size architectures, with random weights."""

import argparse
import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import torch

from ...pico_core.segmenter import Segmenter
from ..benchmark.full_size import SIX_CONCEPTS, full_size_flux_rig, full_size_helpers, full_size_rig
from ..benchmark.operations import Meter
from ..benchmark.resources import Usage, measure
from ..environment import announce
from ..host import has_accelerator
from ..methods import METHODS
from ..rig import Rig

NO_TINY_DECODER = {"tiny_decoder": False}
TIMED = ("plain", "control_only", "default")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flops", action="store_true", help="count operations, instead of time and memory")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument(
        "--size", type=int, default=512 if has_accelerator() else 192, help="image side, for timing"
    )
    parser.add_argument(
        "--methods", nargs="*", choices=METHODS, default=TIMED, metavar="NAME", help="to time"
    )
    parser.add_argument("--candidates", nargs="*", type=int, default=[10, 100], help="searches to time")
    options = parser.parse_args(arguments)
    with full_size_helpers() as segmenter:
        if options.flops:
            figures = count_sd21(segmenter) | {"sdxl": count_sdxl(segmenter)} | count_flux(segmenter)
        else:
            figures = time_and_memory(segmenter, options.size, options.methods, options.candidates)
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
        "flux_ratio_6": _count(meter, "with ratio 6", rig.but(ratio=6), TIMED),
        "flux_template": _count(meter, "and at 30 steps", rig.but(ratio=6, steps=30), TIMED),
    }


def _count(meter: Meter, title: str, rig: Rig, methods: Iterable[str]) -> dict[str, float]:
    costs = {name: round(meter.count(partial(METHODS[name], rig, 0)), 2) for name in methods}
    print(title)
    for name, cost in costs.items():
        print(f"  {name:14}{cost:8.1f} TFLOP{cost / costs['plain']:7.3f}×", flush=True)
    return costs


def time_and_memory(
    segmenter: Segmenter, side: int, methods: list[str], candidates: list[int]
) -> dict[str, Any]:
    announce(f"Timing SD 2.1 at {side}² and 50 steps. On a CPU this takes many minutes")
    rig = full_size_rig("SD20", side, segmenter)
    METHODS["default"](rig.but(steps=4, ratio=1), 0)  # The first use of each network loads it.
    renders = _time({name: partial(METHODS[name], rig, 0) for name in ["plain", *methods]})
    searches = _time({f"{n}_candidates": partial(rig.but(ratio=n).score, 0) for n in candidates})
    return {name: usage._asdict() for name, usage in (renders | searches).items()}


def _time(works: dict[str, Callable[[], object]]) -> dict[str, Usage]:
    usages: dict[str, Usage] = {}
    for name, work in works.items():
        seconds, peak = usages[name] = measure(work)
        first = next(iter(usages.values()))
        time = f"{seconds:8.1f} s{seconds / first.seconds:7.2f}×"
        print(f"{name:16}{time}{peak:8.2f} GiB{peak / first.peak_gib:7.2f}×", flush=True)
    return usages

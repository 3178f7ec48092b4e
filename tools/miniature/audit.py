"""How far the judge and the segmenter can be trusted, on painted scenes whose truth is known."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

import torch
from comfy.sd import VAE
from torch import Tensor

from ...pico_core.segmenting.segmenter import Segmenter
from .captions import describe
from .defects import DEFECTS, hole, plant
from .judge import read
from .painting import paint
from .priors import random_scene, unbiased_scene
from .scenes import COLOURS, SHAPES, Scene, Thing


def audit_scenes(seed: int, count: int) -> list[Scene]:
    """Half with the world's priors, and half without."""
    rng = random.Random(f"audit/{seed}")
    return [(random_scene, unbiased_scene)[index % 2](rng) for index in range(count)]


def through_vae(vae: VAE, image: Tensor) -> Tensor:
    return vae.decode(vae.encode(image[None]))[0]


def judge_pass_rates(
    scenes: Sequence[Scene], through: Callable[[Tensor], Tensor] = Tensor.clone
) -> dict[str, float]:
    """Of clean scenes and of each defect. Every image goes `through` a change first, such as the VAE."""
    rng = random.Random(0)
    passed = defaultdict(list)
    for scene in scenes:
        caption, reading = describe(rng, scene), read(through(paint(scene)))
        seen, there = (Counter(each[:2] for each in found) for found in (reading.things, scene.detections))
        passed["clean"].append(seen == there and reading.passes(caption.mentions))
        spoilt = {name: plant(defect, rng, scene) for name, defect in DEFECTS.items()}
        for name, image in (spoilt | {"hole, however faint": hole(rng, scene)}).items():
            passed[name].append(read(through(image)).passes(caption.mentions))
    return {name: fmean(verdicts) for name, verdicts in passed.items()}


def segmenter_peaks(scenes: Sequence[Scene], segmenter: Segmenter) -> dict[str, list[float]]:
    """The 5th, 50th and 95th percentile of the maps' peaks, for each kind of query."""
    queries = [Thing(colour, shape) for colour in ("", *COLOURS) for shape in SHAPES]
    peaks = defaultdict(list)
    for scene in scenes:
        logits = segmenter.segment(paint(scene)[None], [str(query).strip() for query in queries]).logits
        for query, peak in zip(queries, logits[0].sigmoid().amax(dim=(1, 2)).tolist(), strict=True):
            peaks[_kind(query, [placed.thing for placed in scene.things])].append(peak)
    shares = torch.tensor([0.05, 0.5, 0.95])
    return {kind: torch.tensor(peaks[kind]).quantile(shares).tolist() for kind in sorted(peaks)}


def _kind(query: Thing, things: Sequence[Thing]) -> str:
    colours = [thing.colour for thing in things if thing.shape == query.shape]
    if not colours:
        return "absent"
    return f"present {query.shape}" if query.colour in ("", *colours) else "wrong colour"

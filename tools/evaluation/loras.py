"""Two LoRAs in one picture of the miniature: stacked with Load LoRA, and confined by PiCo Concept LoRA."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, permutations, product
from statistics import fmean
from typing import NamedTuple

import comfy.utils
import folder_paths
import nodes as stock
import torch
from torch import Tensor
from tqdm import tqdm

from ...nodes.concept_lora import ConceptLora
from ..benchmark.full_size import LORA_RANK
from ..benchmark.prices import full_size_prices, lora_price
from ..harness.rig import Rig, miniature_rig
from ..miniature import files
from ..miniature.captions import ENDINGS, OPENINGS, PLURALS, Caption
from ..miniature.judge import read
from ..miniature.marks import MARKS, ROOMY, read_mark
from ..miniature.scenes import COLOURS
from .calls import counting
from .degraded import FAULTS
from .geneval import Detection, Requirement
from .setting import Setting

PAIRS = 360
BATCH = 12  # images of each prompt, which is far quicker than one at a time
NOUNS = ("different", "equal")
type Summary = dict[str, dict[str, float]]


class Trial(NamedTuple):
    """The first name gets the first of MARKS."""

    nouns: str
    text: str
    names: tuple[str, str]
    shapes: tuple[str, str]
    seed: int = 0


def _trials(split: str) -> dict[str, list[Trial]]:
    def worded(*mentions: Requirement) -> Iterator[str]:
        captions = (Caption(mentions, *filler) for filler in product(OPENINGS, ENDINGS))
        return (str(caption) for caption in captions if caption.split == split)

    return {
        "nouns": [
            Trial("different", text, pair, pair)
            for pair in permutations(ROOMY, 2)
            for text in worded(*map(Requirement, pair))
        ],
        "colours": [
            Trial("equal", text, colours, (shape, shape))
            for shape, colours in product(ROOMY, permutations(COLOURS, 2))
            for text in worded(*(Requirement(shape, colour=colour) for colour in colours))
        ],
        "sides": [
            Trial("equal", text, (f"{first} {PLURALS[shape]}", f"{second} {PLURALS[shape]}"), (shape, shape))
            for shape, (first, second) in product(ROOMY, permutations(("left", "right")))
            for text in worded(Requirement(shape, 2, exact=True))
        ],
    }


def draw_trials(seed: int, split: str, count: int) -> list[Trial]:
    """Enough for `count` images."""
    rng, pools = random.Random(seed), _trials(split)
    kinds = islice(cycle(pools), math.ceil(count / BATCH))
    return [rng.choice(pools[kind])._replace(seed=rng.getrandbits(32)) for kind in kinds]


def owners_in(image: Tensor, trial: Trial) -> Sequence[Detection] | None:
    """The two things in the order of their names, if the image shows just those, each as described."""
    things, malformed, _ = read(image)
    if len(things) != 2 or malformed:
        return None

    def fits(thing: Detection, other: Detection, name: str, shape: str) -> bool:
        is_left = thing.box[0] + thing.box[2] < other.box[0] + other.box[2]
        beside = abs(thing.box[0] - other.box[0]) > (thing.box[2] - thing.box[0]) / 2
        side = f"{'left' if is_left else 'right'} {PLURALS[thing.label]}" if beside else None
        return thing.label == shape and name in (shape, side, *thing.colours)

    for pair in permutations(things):
        if all(map(fits, pair, pair[::-1], trial.names, trial.shapes)):
            return pair
    return None


def stacked(rig: Rig, names: Sequence[str]) -> Rig:
    model, clip = rig.model, rig.clip
    for mark in MARKS:
        model, clip = stock.LoraLoader().load_lora(model, clip, files.LORA.format(mark), 1.0, 1.0)
    return rig.but(model=model, clip=clip)


def confined(rig: Rig, names: Sequence[str]) -> Rig:
    model, clip = rig.model, rig.clip
    for mark, name in zip(MARKS, names, strict=True):
        file = files.LORA.format(mark)
        model, clip = ConceptLora.execute(model, clip, rig.vae, file, name, segmenter=rig.segmenter).args
    return rig.but(model=model, clip=clip)


METHODS: dict[str, Callable[[Rig, Sequence[str]], Rig]] = {"stacked": stacked, "confined": confined}


@torch.inference_mode()
def evaluate(trials: Sequence[Trial], setting: Setting, methods: Sequence[str] = tuple(METHODS)) -> Summary:
    comfy.utils.set_progress_bar_enabled(False)
    folder_paths.add_model_folder_path("loras", str(files.WEIGHTS))
    calls: Counter[str] = Counter()
    rig, summary = miniature_rig().but(**setting.rig), {}
    if setting.degrade:
        rig = rig.but(segmenter=FAULTS[setting.degrade](rig.segmenter))
    rig = counting(rig, calls)
    rig.decode(rig.sample_stock())
    plain = _operations(calls, added=0)
    (batch,) = stock.EmptyLatentImage().generate(*rig.size, BATCH)
    for method in methods:
        calls.clear()
        made: dict[tuple[str, str], Rig] = {}
        verdicts: list[tuple[str, bool | None]] = []
        for trial in tqdm(trials, method, mininterval=10):
            if trial.names not in made:
                made[trial.names] = METHODS[method](rig, trial.names)
            own = made[trial.names].but(prompt=trial.text)
            images = own.decode(own.sample_stock(trial.seed, latent_image=batch))
            verdicts += [(trial.nouns, _verdict(image, trial)) for image in images]
        added = lora_price(LORA_RANK, len(MARKS)) if method == "confined" else 0
        cost = _operations(calls, added) / len(verdicts) / plain
        summary[method] = _shares(verdicts) | {"cost": cost}
    return summary


def _verdict(image: Tensor, trial: Trial) -> bool | None:
    """None if the model did not draw the two things."""
    owners = owners_in(image, trial)
    return None if owners is None else [read_mark(image, thing) for thing in owners] == list(MARKS)


def _operations(calls: Counter[str], added: float) -> float:
    prices = full_size_prices("unet")._asdict()
    return sum(prices[call] * count for call, count in calls.items()) + added * calls["evaluation"]


def _shares(verdicts: Sequence[tuple[str, bool | None]]) -> dict[str, float]:
    drawn = [(nouns, each) for nouns, each in verdicts if each is not None]
    return {
        "both": fmean([each for _, each in drawn] or [0]),
        **{nouns: fmean([each for own, each in drawn if own == nouns] or [0]) for nouns in NOUNS},
        "drawn": len(drawn) / len(verdicts),
        "both_of_all": fmean(bool(each) for _, each in verdicts),
    }


def table(summary: Summary) -> str:
    columns = list(summary["confined"])
    rows = [["", *columns], *([name, *(f"{own[c]:.2f}" for c in columns)] for name, own in summary.items())]
    return "\n".join("".join(cell.rjust(12) for cell in row) for row in rows)

"""Train one part of the miniature. unet needs text_encoder in the same folder, and turbo needs t5 too."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..environment import ROOT
from ..miniature import files
from ..miniature.marks import MARKS
from ..miniature.training import decoder, lora, segmenter, text_encoder, turbo, unet
from .arguments import positive

PARTS: dict[str, Callable[..., None]] = {
    "text_encoder": text_encoder.train_clip,
    "weak_encoder": text_encoder.train_weak_clip,
    "t5": text_encoder.train_t5,
    "decoder": decoder.train,
    "segmenter": segmenter.train,
    "unet": unet.train,
    "turbo": turbo.train,
    **{f"lora_{mark}": partial(lora.train, mark) for mark in MARKS},
}
NEEDS = {"unet": [files.TEXT_ENCODER], "turbo": [files.TEXT_ENCODER, files.T5]}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--steps", type=positive, help="instead of the full length")
    parser.add_argument("--out", type=Path, default=ROOT / "out" / "weights", help="default: out/weights")
    options = parser.parse_args(arguments)
    for name in NEEDS.get(options.part, []):
        if not (options.out / name).is_file():
            parser.error(f"{options.out} has no {name}. Train {Path(name).stem} first")

    options.out.mkdir(parents=True, exist_ok=True)
    PARTS[options.part](options.out, **({"steps": options.steps} if options.steps else {}))
    return 0

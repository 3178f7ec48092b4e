"""Train one part of the miniature. The UNet needs the text encoder in the same folder."""

import argparse
import importlib
from pathlib import Path

from ..environment import ROOT
from ..miniature.architecture import RECIPES

PARTS = ("text_encoder", "decoder", "denoiser", "segmenter", "t5", "flux")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--recipe", choices=RECIPES, default="first", help="which denoiser")
    parser.add_argument("--steps", type=int, help="instead of the full length")
    parser.add_argument("--out", type=Path, default=ROOT / "out" / "weights", help="default: out/weights")
    options = parser.parse_args(arguments)

    options.out.mkdir(parents=True, exist_ok=True)
    settings = {"steps": options.steps} if options.steps else {}
    if options.part == "denoiser":
        settings["recipe_name"] = options.recipe
    importlib.import_module(f"..miniature.training.{options.part}", __package__).train(
        options.out, **settings
    )
    return 0

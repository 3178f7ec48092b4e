"""Measure how often each method gets every object right, on the miniature or on your own checkpoint."""

import argparse
import json
from pathlib import Path
from typing import Any

import comfy.samplers
import torch

from ..environment import ROOT, announce
from ..evaluation.degraded import FAULTS
from ..evaluation.runner import run_trials
from ..evaluation.setting import Setting, Trial, miniature_trials, prompt_trials
from ..evaluation.summary import Summary, plot, summarise, table
from ..host import BASE, has_accelerator
from ..methods import ABLATIONS, METHODS
from ..miniature.loading import MINIATURES

TWO, THREE, YOURS = "two objects", "three objects", "your prompts"


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if bool(options.checkpoint) != bool(options.prompts):
        parser.error("--checkpoint and --prompts go together")
    if absent := [file for file in (options.checkpoint, options.prompts) if file and not file.is_file()]:
        parser.error(f"there is no file {absent[0]}")

    setting = _setting(options)
    options.out.mkdir(parents=True, exist_ok=True)
    log = options.out / f"{setting.fingerprint()}.jsonl"
    workers = 1 if options.checkpoint or has_accelerator() else min(torch.get_num_threads(), 8)
    summaries: dict[str, Summary] = {}
    try:
        for name, trials in _trials(options).items():
            records = run_trials(setting, trials, options.methods, log, workers)
            summaries[name] = _report(name, records)
    except (ValueError, OSError) as error:
        announce(str(error))
        return 1

    picture = log.with_suffix(".png")
    plot(summaries, options.checkpoint.name if options.checkpoint else "Miniature", picture)
    announce(f"Plot: {picture}")
    if options.json:
        first, *others = summaries.values()
        for three in others:
            first = {method: figures | {"three_objects": three[method]} for method, figures in first.items()}
        print(json.dumps(first))
    return 0


def _report(name: str, records: list[dict[str, Any]]) -> Summary:
    judged = [record for record in records if "right" in record]
    unjudged = {record["prompt"] for record in records if "right" not in record}
    if unjudged:
        print(f"{len(unjudged)} prompts cannot be judged and are left out, such as {min(unjudged)!r}.")
    if not judged:
        raise ValueError(
            "No prompt can be judged. Name COCO objects with plain colours: 'a red car and a dog'."
        )
    summary = summarise(judged)
    print(f"\n{name}, {len(judged) // len(summary)} images a method\n{table(summary)}")
    return {method: figures | {"unjudged_prompts": len(unjudged)} for method, figures in summary.items()}


def _trials(options: argparse.Namespace) -> dict[str, list[Trial]]:
    if options.prompts:
        try:
            lines = options.prompts.read_text("utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise ValueError(f"{options.prompts} is not UTF-8 text. Save it as UTF-8.") from None
        if not (prompts := [line.strip() for line in lines if line.strip()]):
            raise ValueError(f"{options.prompts} holds no prompts. Write one a line.")
        return {YOURS: prompt_trials(options.seed, prompts, options.pairs or len(prompts))}
    pairs = options.pairs or 500
    counts = {TWO: (2, pairs), THREE: (3, pairs // 5 if options.triples is None else options.triples)}
    return {name: miniature_trials(options.seed, objects, n) for name, (objects, n) in counts.items() if n}


def _setting(options: argparse.Namespace) -> Setting:
    given = {name: getattr(options, name) for name in ("steps", "cfg", "sampler_name", "scheduler", "ratio")}
    rig = {name: value for name, value in given.items() if value is not None}
    rig |= {"scorer_inputs": dict(options.scorer), "control_inputs": dict(options.control)}
    if options.size:
        rig["size"] = (options.size, options.size)
    return Setting(options.miniature, options.checkpoint, options.segmenter, options.degrade, rig)


def node_input(text: str) -> tuple[str, Any]:
    name, value = text.split("=")
    return name, json.loads(value)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="draws the prompts and the noise")
    add("--json", action="store_true", help="end with one line of JSON")
    add("--pairs", type=positive, help="prompt-seed pairs (default: 500, or one for each of your prompts)")
    add("--triples", type=int, help="three-object prompts for the miniature (default: a fifth of --pairs)")
    add(
        "--methods",
        nargs="+",
        choices=METHODS | ABLATIONS,
        default=list(METHODS),
        metavar="NAME",
        help="%(choices)s",
    )
    add("--out", type=Path, default=ROOT / "out" / "eval", help="where results are kept and resumed from")

    add = parser.add_argument_group("model").add_argument
    add("--miniature", choices=MINIATURES, default="first")
    add("--checkpoint", type=Path, metavar="FILE", help="with its encoders and VAE; a detector judges")
    add("--prompts", type=Path, metavar="FILE", help="for the checkpoint: UTF-8 text, one prompt a line")
    add("--segmenter", metavar="NAME", help=f"for the checkpoint: a folder under {BASE / 'models/clipseg'}")
    add("--size", type=positive, help="the image's side (default: the model's own)")
    add("--degrade", choices=FAULTS, help="make the segmenter worse")

    add = parser.add_argument_group("nodes").add_argument
    add("--steps", type=positive, default=50)
    add("--cfg", type=float, help="default: the miniature workflow's, or 7 for a checkpoint")
    add("--sampler", dest="sampler_name", choices=comfy.samplers.KSampler.SAMPLERS, metavar="NAME")
    add("--scheduler", choices=comfy.samplers.KSampler.SCHEDULERS, metavar="NAME")
    add("--ratio", type=positive, help="candidates for each image")
    for node in ("scorer", "control"):
        add(
            f"--{node}",
            type=node_input,
            nargs="+",
            default=[],
            metavar="INPUT=JSON",
            help=f"inputs of the {node}",
        )
    return parser

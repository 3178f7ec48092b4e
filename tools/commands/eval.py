"""Score each method on GenEval's six tasks, on a miniature or on your own model."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import comfy.model_management
import comfy.samplers
import comfy.sd
import comfyui_version
import torch

from ..benchmark.prices import full_size_prices
from ..environment import ROOT, announce
from ..evaluation import loras
from ..evaluation.degraded import FAULTS
from ..evaluation.detector import DETECTOR, detector_labels
from ..evaluation.geneval import TASKS
from ..evaluation.methods import METHODS, ON_REQUEST, ORACLE
from ..evaluation.page import write_page
from ..evaluation.prompt_files import can_be_judged, read_prompts
from ..evaluation.runner import run_trials
from ..evaluation.setting import ModelFiles, Setting
from ..evaluation.summary import Record, Summary, plot, summarise, table
from ..evaluation.trials import Prompt, draw_trials, in_halves, miniature_prompts
from ..harness.host import BASE, has_accelerator
from ..miniature.captions import TEST, TUNING
from ..miniature.loading import MINIATURES
from ..release.archive import version
from .arguments import node_input, positive

PER_TASK = 80
NODES = ("auto", "scorer", "control")
USUAL_METHODS = [*METHODS, ORACLE]


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    if options.loras:
        return _evaluate_loras(options)
    try:
        summary = _evaluate(options)
    except (ValueError, OSError) as error:
        announce(str(error))
        return 1
    if options.json:
        print(json.dumps({method: summary[method] for method in options.methods}))
    return 0


def _evaluate_loras(options: argparse.Namespace) -> int:
    trials = loras.draw_trials(options.seed, options.split, options.pairs or loras.PAIRS)
    summary = loras.evaluate(trials, _setting(options))
    print(json.dumps(summary) if options.json else loras.table(summary))
    return 0


def _evaluate(options: argparse.Namespace) -> Summary:
    setting, prompts = _setting(options), _prompts(options)
    usual = None if setting.files else PER_TASK * len(set(options.tasks))
    trials = draw_trials(options.seed, prompts, options.pairs or usual)
    methods = list(dict.fromkeys(["plain", *options.methods]))  # Cost and spoiling are against plain.
    options.out.mkdir(parents=True, exist_ok=True)
    log = options.out / f"{setting.fingerprint()}.jsonl"
    workers = 1 if setting.files or has_accelerator() else min(torch.get_num_threads(), 8)
    records = run_trials(setting, trials, methods, log, workers)

    summary = summarise(records, _price(setting))
    print(
        f"{setting.title}: {records[0]['sampling']}; {len(trials)} images for each method\n{table(summary)}"
    )
    picture, page = log.with_suffix(".png"), log.with_suffix(".html")
    plot(summary, setting.title, picture)
    write_page(page, setting.title, _facts(options, records[0]), summary, records, picture)
    announce(f"Pictures and figures: {page}")
    return summary


def _prompts(options: argparse.Namespace) -> list[Prompt]:
    if not options.prompts:
        prompts = miniature_prompts(options.seed, options.split)
    else:
        given, labels = read_prompts(options.prompts), detector_labels()
        prompts = [prompt for prompt in given if can_be_judged(prompt, labels)]
        if left_out := [prompt.text for prompt in given if not can_be_judged(prompt, labels)]:
            announce(
                f"Left out, since the detector cannot judge them: {len(left_out)}, such as {left_out[0]!r}."
            )
        if not prompts:
            raise ValueError(
                "No prompt can be judged. Name COCO objects with plain colours: 'a red car and a dog'."
            )
    if not (prompts := [prompt for prompt in prompts if prompt.task in options.tasks]):
        raise ValueError(f"{options.prompts} has no prompt for these tasks: {', '.join(options.tasks)}.")
    return (
        [in_halves(prompt) for prompt in prompts if len(prompt.requirements) == 2]
        if options.halves
        else prompts
    )


def _price(setting: Setting) -> Callable[[Record], float]:
    """A miniature's calls at their full-size prices. A user's own model is timed."""
    if setting.files:
        return lambda record: record["seconds"]
    prices = full_size_prices(setting.miniature)._asdict()
    return lambda record: sum(prices[call] * count for call, count in record["calls"].items())


def _facts(options: argparse.Namespace, record: Record) -> dict[str, str]:
    """What a reader needs to repeat the run. The page is for sending on, so it names no folder."""
    own, device = bool(options.checkpoint), comfy.model_management.get_torch_device()
    changes = {name: getattr(options, name) for name in ("degrade", "pad", "halves", "ratio", *NODES)}
    changes["segmenter"] = options.segmenter and Path(options.segmenter).name
    return {
        "Prompts": f"{options.prompts.name if own else f'the {options.split} split'}, seed {options.seed}",
        "Sampling": record["sampling"],
        "Changes": ", ".join(f"{name} {value}" for name, value in changes.items() if value) or "none",
        "Judge": f"{DETECTOR} with GenEval's rules, not GenEval's own judge" if own else "the miniature's",
        "Cost": "wall time" if own else "operations, at full-size prices",
        "Device": comfy.model_management.get_torch_device_name(device),
        "Versions": f"PiCo {version()}, ComfyUI {comfyui_version.__version__}, torch {torch.__version__}",
    }


def _setting(options: argparse.Namespace) -> Setting:
    given = {name: getattr(options, name) for name in ("steps", "cfg", "sampler_name", "scheduler", "ratio")}
    rig = {name: value for name, value in given.items() if value is not None}
    rig |= {f"{node}_inputs": dict(getattr(options, node)) for node in NODES}
    if options.size:
        rig["size"] = (options.size, options.size)
    files = options.checkpoint and ModelFiles(
        options.checkpoint, tuple(options.encoder), options.encoder_type, options.vae
    )
    return Setting(
        options.miniature, files, options.segmenter, options.degrade, rig, options.pad, options.halves
    )


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_args(arguments)
    if bool(options.checkpoint) != bool(options.prompts):
        parser.error("--checkpoint and --prompts go together")
    if options.loras and (options.checkpoint or options.miniature != "unet"):
        parser.error("--loras runs on the unet miniature, which its two LoRAs were trained for")
    for name in ("encoder", "vae", "segmenter", "size"):
        if getattr(options, name) and not options.checkpoint:
            parser.error(f"--{name} needs --checkpoint")
    for file in (options.checkpoint, options.prompts, options.vae, *options.encoder):
        if file and not file.is_file():
            parser.error(f"there is no file {file}")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="draws the prompts and the noise")
    add("--json", action="store_true", help="end with one line of JSON")
    add(
        "--pairs",
        type=positive,
        help=f"prompt-seed pairs in all (default: {PER_TASK} a task, or each of your prompts)",
    )
    add("--tasks", nargs="+", choices=TASKS, default=TASKS, metavar="TASK", help="%(choices)s")
    add(
        "--split", choices=(TEST, TUNING), default=TEST, help="choose constants on tuning, and report on test"
    )
    add("--pad", default="", metavar="TEXT", help="tags to add to every prompt")
    add(
        "--halves",
        action="store_true",
        help="paint left and right masks, and require two things to keep to them",
    )
    names = [*METHODS, ORACLE, *ON_REQUEST]
    add("--methods", nargs="+", choices=names, default=USUAL_METHODS, metavar="NAME", help="%(choices)s")
    add("--loras", action="store_true", help="instead, score two LoRAs in one picture: stacked and confined")
    add("--out", type=Path, default=ROOT / "out" / "eval", help="where results are kept and resumed from")

    add = parser.add_argument_group("model").add_argument
    add("--miniature", choices=MINIATURES, default="unet")
    add(
        "--checkpoint", type=Path, metavar="FILE", help="a checkpoint or a diffusion model; a detector judges"
    )
    add("--encoder", type=Path, nargs="+", default=[], metavar="FILE", help="its text encoders, if separate")
    add(
        "--encoder-type",
        choices=[kind.name.lower() for kind in comfy.sd.CLIPType],
        default="stable_diffusion",
        metavar="TYPE",
        help="as in Load CLIP: flux, sd3, qwen_image, lumina2 for Z-Image… (default: SD 1.5 and SDXL)",
    )
    add("--vae", type=Path, metavar="FILE", help="its VAE, if separate")
    add("--prompts", type=Path, metavar="FILE", help="GenEval's JSON Lines file, or one prompt per line")
    add("--segmenter", metavar="DIR", help=f"a CLIPSeg folder, or its name under {BASE / 'models/clipseg'}")
    add("--size", type=positive, help="the image's side (default: the model's own)")
    add("--degrade", choices=FAULTS, help="make the segmenter worse")

    add = parser.add_argument_group("nodes").add_argument
    add("--steps", type=positive, help="default: the miniature's own, or 30 for a checkpoint")
    add("--cfg", type=float, help="default: the miniature's own, or 7 for a checkpoint")
    add("--sampler", dest="sampler_name", choices=comfy.samplers.KSampler.SAMPLERS, metavar="NAME")
    add("--scheduler", choices=comfy.samplers.KSampler.SCHEDULERS, metavar="NAME")
    add("--ratio", type=positive, help="candidates for each image")
    for node in NODES:
        add(
            f"--{node}",
            type=node_input,
            nargs="+",
            default=[],
            metavar="INPUT=JSON",
            help="inputs of that node",
        )
    return parser

"""Render the same prompts plain and with PiCo Auto, through a real ComfyUI server, into out/demo.png."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from tqdm import tqdm

from ..environment import DEV, ROOT, announce
from ..evaluation.comparison import Cell, comparison_picture
from ..evaluation.trials import Prompt, Trial, draw_trials, miniature_prompts
from ..harness import server
from ..harness.client import Client, Graph, WorkflowError, inputs_of, load_workflow, node_id
from ..miniature.judge import judge

BASE = DEV / "demo"
PICTURE = ROOT / "out" / "demo.png"
README_PICTURE, README_PROMPTS = ROOT / "docs" / "images" / "before_after.png", 12
# The first that `eval` renders, four of each task: none is chosen by its result.
TRIALS = draw_trials(0, miniature_prompts(0), count=24)
CHECKPOINT_PROMPTS = (
    "a blue apple and a green vase",
    "a red book and a yellow clock",
    "a pink dog and a blue mouse",
    "a green bench and a red car",
)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--checkpoint", type=Path, metavar="FILE", help="SD 1.5, SD 2.x or SDXL, not the miniature"
    )
    parser.add_argument("--size", type=int, default=512, help="image side for a checkpoint; SDXL needs 1024")
    parser.add_argument("--segmenter", metavar="NAME", help=f"another folder under {BASE / 'models/clipseg'}")
    parser.add_argument("--readme", action="store_true", help="write the README's picture, of fewer prompts")
    options = parser.parse_args(arguments)
    if options.checkpoint and not options.checkpoint.is_file():
        parser.error(f"there is no file {options.checkpoint}")

    graph, host_arguments = _setting(options.checkpoint, options.size)
    if options.segmenter:
        inputs_of(graph, "PiCoSegmenterLoader")["folder"] = options.segmenter
    unjudged = [Trial(Prompt(text, ()), seed) for seed, text in enumerate(CHECKPOINT_PROMPTS, 1)]
    trials = unjudged if options.checkpoint else TRIALS[: README_PROMPTS if options.readme else None]
    announce("Starting ComfyUI")
    try:
        with server.running(BASE, *host_arguments) as client:
            rows = {t.prompt.text: _compare(client, graph, t) for t in tqdm(trials, "Rendering")}
    except WorkflowError as error:
        announce(str(error))
        return 1

    title = options.checkpoint.name if options.checkpoint else "Miniature, right images: " + _counts(rows)
    file = README_PICTURE if options.readme else PICTURE
    file.parent.mkdir(exist_ok=True)
    comparison_picture(title, rows).save(file, optimize=True)
    print(f"{title}\n{file}")
    return 0


def _setting(checkpoint: Path | None, size: int) -> tuple[Graph, list[str]]:
    """The workflow, and the server arguments that it needs."""
    if checkpoint is None:
        return load_workflow("miniature"), []
    graph = load_workflow("sd15")
    inputs_of(graph, "CheckpointLoaderSimple")["ckpt_name"] = checkpoint.name
    inputs_of(graph, "EmptyLatentImage").update(width=size, height=size)
    # Left to itself, PiCo Auto would take the only one installed here, which is the miniature's.
    graph["segmenter"] = {"class_type": "PiCoSegmenterLoader", "inputs": {"folder": "clipseg-rd64-refined"}}
    inputs_of(graph, "PiCoAuto")["segmenter"] = ["segmenter", 0]
    BASE.mkdir(exist_ok=True)
    paths = BASE / "model_paths.yaml"
    paths.write_text(json.dumps({"demo": {"checkpoints": str(checkpoint.absolute().parent)}}), "utf-8")
    return graph, ["--extra-model-paths-config", str(paths)]


def _compare(client: Client, graph: Graph, trial: Trial) -> dict[str, Cell]:
    sampler = inputs_of(graph, "KSampler")
    graph[sampler["positive"][0]]["inputs"]["text"], sampler["seed"] = trial.prompt.text, trial.seed
    variants = {"plain": plain_twin(graph), "PiCo Auto": graph}
    images = {name: client.images(client.run(g)[node_id(g, "SaveImage")])[0] for name, g in variants.items()}
    return {name: Cell(image, _is_right(image, trial.prompt)) for name, image in images.items()}


def plain_twin(graph: Graph) -> Graph:
    """The same workflow with PiCo Auto bypassed."""
    auto = node_id(graph, "PiCoAuto")
    sources = [graph[auto]["inputs"][name] for name in ("model", "clip")]

    def rewired(value: object) -> object:
        return sources[value[1]] if isinstance(value, list) and value[0] == auto else value

    return {
        key: node | {"inputs": {name: rewired(value) for name, value in node["inputs"].items()}}
        for key, node in graph.items()
        if key != auto
    }


def _is_right(image: Image.Image, prompt: Prompt) -> bool | None:
    return (
        judge(torch.from_numpy(np.array(image)) / 255, prompt.requirements) if prompt.requirements else None
    )


def _counts(rows: dict[str, dict[str, Cell]]) -> str:
    right = {name: sum(bool(row[name].right) for row in rows.values()) for name in ("plain", "PiCo Auto")}
    return ", ".join(f"{name} {count} of {len(rows)}" for name, count in right.items())

"""The scorer runs before its sampler, so it learns that sampler's settings from the queued workflow."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import comfy.samplers
from comfy.model_patcher import ModelPatcher
from comfy_execution.graph_utils import is_link
from torch import Tensor

from ..noise import Latent
from ..sampling.job import Job, SamplerSettings
from ..text.conditioning import Conditioning

type Graph = Mapping[str, Any]  # in the API's format
SCORER, PICK_NOISE = "PiCoNoiseScorer", "PiCoPickNoise"
SEED_OUTPUTS = (0, 1, 2)  # ranking, noise and seed
FOUND = "downstream_"  # It starts the scorer's extra inputs. As inputs, they are part of the cache key.
ASSUMED_STEPS = 20


@dataclass(frozen=True)
class Downstream:
    """What was found of the node that samples the picked seed."""

    sampler_name: str | None = None
    steps: int | None = None
    scheduler: str = "simple"
    sampler: comfy.samplers.Sampler | None = None
    sigmas: Tensor | None = None
    ranks: bool = False  # PiCo Pick Noise may take any rank, so every seed must be previewed.
    renders: str = "ranking"  # the scorer's output that is rendered. Empty if only Pick Noise's are.

    @classmethod
    def taken_from(cls, inputs: dict[str, Any]) -> Self:
        names = [name for name in inputs if name.startswith(FOUND)]
        return cls(**{name.removeprefix(FOUND): inputs.pop(name) for name in names})

    def images(self, wanted: int, batch: int) -> int:
        """How many of the best seeds are rendered."""
        return {"ranking": max(wanted, batch), "noise": batch, "seed": 1, "": 0}[self.renders]

    def job(
        self,
        model: ModelPatcher,
        positive: Conditioning,
        negative: Conditioning,
        latent: Latent,
        cfg: float,
        denoise: float,
        sampler: comfy.samplers.Sampler | None,
        sigmas: Tensor | None,
    ) -> tuple[Job, list[str]]:
        """The first image's job, and notes for the user. Connected inputs outrank what was found."""
        sampler, sigmas = sampler or self.sampler, self.sigmas if sigmas is None else sigmas
        steps = self.steps or ASSUMED_STEPS
        settings = SamplerSettings(
            steps, cfg if negative else 1.0, self.sampler_name or "euler", self.scheduler, denoise
        )
        job = Job.of(model, positive, negative, latent, settings).row(0)
        job = replace(job, sampler=sampler or job.sampler, sigmas=job.sigmas if sigmas is None else sigmas)
        notes = []
        if not (sampler or self.sampler_name):
            notes.append(
                "The sampler is not known, so the previews use euler. If yours adds noise at each step, as "
                "euler_ancestral does, they will not hold: connect its sampler and sigmas to this node."
            )
            logging.warning("PiCo: %s", notes[0])
        if not negative and cfg != 1:
            notes.append(f"No negative is connected, so the previews run at cfg 1, not {cfg:g}.")
        if len(latent["samples"]) > 1:
            notes.append(
                "The seeds are scored on the first latent of the batch. The ranking and noise outputs give "
                "each image a ranked seed. The seed output serves only the first."
            )
        return job, notes


def with_downstream(request: dict[str, Any]) -> dict[str, Any]:
    """A handler for POST /prompt."""
    graph = request.get("prompt", {})
    for key, node in graph.items():
        if node.get("class_type") == SCORER:
            inputs = {name: value for name, value in node["inputs"].items() if not name.startswith(FOUND)}
            node["inputs"] = inputs | {FOUND + name: value for name, value in _found(graph, key).items()}
    return request


def _found(graph: Graph, scorer: str) -> dict[str, Any]:
    users = _users(graph, scorer, SEED_OUTPUTS)
    ranks = [key for key in users if graph[key]["class_type"] == PICK_NOISE]
    # The seed may pass through Pick Noise, and then through RandomNoise.
    for _ in range(2):
        users += [user for key in users if _gives_noise(graph[key]) for user in _users(graph, key, (0, 1))]
    settings = next(filter(None, (_settings(graph, graph[key]["inputs"], scorer) for key in users)), {})
    return settings | {"ranks": bool(ranks), "renders": _rendered_output(graph, scorer)}


def _rendered_output(graph: Graph, scorer: str) -> str:
    ranking, noise, seed = (_users(graph, scorer, (output,)) for output in SEED_OUTPUTS)
    samplers = (graph[key] for key in ranking if graph[key]["class_type"] == "PiCoKSampler")
    if any("noise" not in sampler["inputs"] for sampler in samplers):
        return "ranking"
    return "noise" if noise else "seed" if seed else ""


def _gives_noise(node: Mapping[str, Any]) -> bool:
    return node["class_type"] in (PICK_NOISE, "RandomNoise")


def _users(graph: Graph, source: str, outputs: tuple[int, ...]) -> list[str]:
    return [key for key in graph for link in _links(graph, key) if link[0] == source and link[1] in outputs]


def _settings(graph: Graph, inputs: Mapping[str, Any], scorer: str) -> dict[str, Any]:
    """Values or links. A link to a node that waits for the scorer would make a loop."""
    if is_link(inputs.get("sampler")) and is_link(inputs.get("sigmas")):
        found = {"sampler": inputs["sampler"], "sigmas": inputs["sigmas"]}
        if _depends_on(graph, inputs["sigmas"], scorer):  # as BasicScheduler does, through the control
            schedule = graph[found.pop("sigmas")[0]]["inputs"]
            found |= {name: schedule.get(name) for name in ("steps", "scheduler")}
    else:
        found = {name: inputs.get(name) for name in ("sampler_name", "steps", "scheduler")}
    known = {
        "sampler_name": comfy.samplers.KSampler.SAMPLERS,
        "scheduler": comfy.samplers.KSampler.SCHEDULERS,
    }
    usable = (
        not _depends_on(graph, value, scorer)
        if is_link(value)
        else value in known.get(name, [value]) and value
        for name, value in found.items()
    )
    return found if all(usable) else {}


def _depends_on(graph: Graph, link: list[Any], scorer: str) -> bool:
    seen, waiting = set(), [link[0]]
    while waiting:
        if (key := waiting.pop()) not in seen:
            seen.add(key)
            waiting += [source for source, _ in _links(graph, key)]
    return scorer in seen


def _links(graph: Graph, key: str) -> Iterator[list[Any]]:
    return filter(is_link, graph.get(key, {}).get("inputs", {}).values())

"""Runs API-format workflows on a ComfyUI server over HTTP."""

import io
import json
import time
from typing import Any

import requests
from PIL import Image

from ..environment import ROOT

type Graph = dict[str, dict[str, Any]]


class WorkflowError(RuntimeError):
    """The server refused a workflow, or a node of it failed."""


def load_workflow(name: str) -> Graph:
    return json.loads((ROOT / "workflows" / "api" / f"{name}.json").read_text("utf-8"))


def node_id(graph: Graph, class_type: str) -> str:
    """The graph's first node of a class."""
    return next(key for key, node in graph.items() if node["class_type"] == class_type)


def inputs_of(graph: Graph, class_type: str) -> dict[str, Any]:
    return graph[node_id(graph, class_type)]["inputs"]


class Client:
    def __init__(self, address: str) -> None:
        self.address = address
        self._session = requests.Session()
        self._session.trust_env = False  # A proxy cannot reach our loopback.

    def get(self, path: str, **query: str) -> requests.Response:
        response = self._session.get(self.address + path, params=query, timeout=120)
        response.raise_for_status()
        return response

    def post(self, path: str, body: dict[str, Any]) -> requests.Response:
        return self._session.post(self.address + path, json=body, timeout=120)

    def queue(self, graph: Graph) -> str:
        response = self.post("/prompt", {"prompt": graph})
        if not response.ok or response.json()["node_errors"]:
            raise WorkflowError(response.text)
        return response.json()["prompt_id"]

    def wait(self, job: str) -> dict[str, Any]:
        """The outputs of each node, once the job has ended."""
        while not (history := self.get(f"/history/{job}").json()):
            time.sleep(0.05)
        for kind, details in history[job]["status"]["messages"]:
            if kind in ("execution_error", "execution_interrupted"):
                raise WorkflowError(
                    f"{details['node_type']}: {details.get('exception_message', 'cancelled')}"
                )
        return history[job]["outputs"]

    def run(self, graph: Graph) -> dict[str, Any]:
        return self.wait(self.queue(graph))

    def shown_later(self, job: str) -> dict[str, Any]:
        """The outputs of the nodes that work inside a sampler, such as PiCo Auto."""
        return self.get(f"/pico/history/{job}").json()

    def images(self, output: dict[str, Any]) -> list[Image.Image]:
        return [Image.open(io.BytesIO(self.get("/view", **file).content)) for file in output["images"]]

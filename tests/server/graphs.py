"""Ways to fit the templates' API-format copies to the test models."""

import numpy as np

from pico.tools.harness.client import inputs_of, node_id

PROMPT = "a red circle and a blue square"
MINIATURE = {"folder": "miniature-clipseg", "width": 128, "height": 128, "steps": 8, "cfg": 1.7}
# Each loader's outputs, as those of the miniature's loader.
LOADERS = {"CheckpointLoaderSimple": 0, "UNETLoader": 0, "CLIPLoader": 1, "VAELoader": 2}


def changed(graph, **values):
    """Every input of these names takes the value."""
    return {
        key: node | {"inputs": {name: values.get(name, value) for name, value in node["inputs"].items()}}
        for key, node in graph.items()
    }


def on_miniature(graph, recipe="unet", **values):
    """With the miniature in its loaders' place, and a prompt that it knows."""
    loaders = {
        key: LOADERS[node["class_type"]] for key, node in graph.items() if node["class_type"] in LOADERS
    }
    graph = changed(graph, **(MINIATURE | {"prompt": PROMPT} | values))
    for node in graph.values():
        inputs = node["inputs"]
        for name, value in inputs.items():
            if isinstance(value, list) and value[0] in loaders:
                inputs[name] = ["miniature", loaders[value[0]] + value[1]]
        if node["class_type"] == "CLIPTextEncode":
            inputs["text"] = PROMPT if node["_meta"]["title"] == "Prompt" else ""
    loader = {"class_type": "PiCoMiniatureLoader", "inputs": {"recipe": recipe}}
    return {key: node for key, node in graph.items() if key not in loaders} | {"miniature": loader}


def with_custom_sampler(graph, sampler, noise):
    """SamplerCustomAdvanced in that node's place, with its settings."""
    given = graph[sampler]["inputs"]

    def node(class_type, *names, **inputs):
        return {"class_type": class_type, "inputs": {name: given[name] for name in names} | inputs}

    links = {
        "noise": ["noise", 0],
        "guider": ["guider", 0],
        "sampler": ["select", 0],
        "sigmas": ["sigmas", 0],
    }
    return graph | {
        "noise": noise,
        "guider": node("CFGGuider", "model", "positive", "negative", "cfg"),
        "select": node("KSamplerSelect", "sampler_name"),
        "sigmas": node("BasicScheduler", "model", "scheduler", "steps", "denoise"),
        sampler: node("SamplerCustomAdvanced", "latent_image", **links),
    }


def seed_that_is_fixed(client, graph):
    """The first whose image PiCo Auto changes."""
    for seed in range(1, 30):
        graph = changed(graph)
        inputs_of(graph, "KSampler")["seed"] = seed
        client.wait(job := client.queue(graph))
        if client.shown_later(job)[node_id(graph, "PiCoAuto")]["pico"][0]["untouched"]:
            return seed
    raise AssertionError("PiCo Auto fixed no image.")


def saved(client, graph):
    return client.images(client.run(graph)[node_id(graph, "SaveImage")])


def same_pixels(a, b):
    return np.array_equal(np.array(a), np.array(b))

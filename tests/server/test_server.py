"""The installed pack in a real server, over HTTP."""

import json

import pytest

from pico.nodes.extension import NODES
from pico.tests.server.graphs import changed, on_miniature
from pico.tools.miniature.loading import MINIATURES
from pico.tools.release.templates import RELEASED_TEMPLATES, SHIPPED_TEMPLATES, read, twin_of

NODE_IDS = [node.define_schema().node_id for node in NODES]
FAMILIES = {"sdxl": "SDXL", "sdxl_lora": "SDXL", "two_characters": "SDXL", "paper": "SD20"}
# The miniatures stand in for these, whose loaders would build the whole of a large text encoder.
FAMILIES |= {"flux": "turbo", "z_image_turbo": "turbo", "krea2_turbo": "turbo", "overnight_batch": "unet"}
# What each node's report says once it has done its work.
AT_WORK = {
    "PiCoAuto": "× a plain render",
    "PiCoCheck": "circle",
    "PiCoConceptLora": "man, ",
    "PiCoNoiseScorer": "Previewed",
    "PiCoReferringMaskControl": "Control (",
    "PiCoRoleCheck": "horse",
}


@pytest.mark.parametrize("name", NODE_IDS)
def test_each_node_has_tooltips_and_a_help_page(client, name):
    info = client.get(f"/object_info/{name}").json()[name]
    inputs = info["input"]["required"] | info["input"].get("optional", {})
    assert all(options["tooltip"] for _, options in inputs.values())
    assert all(info["output_tooltips"])
    assert info["display_name"] in client.get(f"/extensions/ComfyUI-PiCo/docs/{name}.md").text


def distinct_workflows():
    """Today's, and the frozen ones that differ. Sorted by family, so that each checkpoint loads once."""
    found = {}
    for file in SHIPPED_TEMPLATES + RELEASED_TEMPLATES:
        graph, family = read(twin_of(file)), FAMILIES.get(file.stem, "SD15")
        case = pytest.param(family, graph, id=f"{file.parent.name}/{file.stem}")
        found.setdefault(json.dumps(graph, sort_keys=True), case)
    return sorted(found.values(), key=lambda case: case.values[0])


@pytest.mark.parametrize(("family", "workflow"), distinct_workflows())
def test_each_shipped_workflow_runs_and_its_nodes_do_their_work(client, family, workflow):
    if family in MINIATURES:
        graph = on_miniature(workflow, family, cfg=1, ratio=2, batch_size=1)
    else:
        files = {
            "ckpt_name": f"{family}.ckpt",
            "lora_name": "random.safetensors",
            "folder": "miniature-clipseg",
        }
        small = {"width": 64, "height": 64, "preview_steps": 1, "ratio": 2, "steps": 4, "max_cost": 1}
        # Stanza would download its models. Validation would discard all that is found in these images.
        graph = changed(workflow, **files, **small, engine="builtin", validation=False)
    outputs = client.wait(job := client.queue(graph))
    outputs = client.shown_later(job) | outputs
    assert any(graph[key]["class_type"] in ("SaveImage", "PreviewImage") for key in outputs)
    for key, node in graph.items():
        if words := AT_WORK.get(node["class_type"]):
            report = outputs[key]["text"][0]
            assert words in report or "this seed's preview passed" in report

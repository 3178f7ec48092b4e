"""The templates hold widget values by position. Read against today's nodes, they must give their twins."""

import json

import pytest

from pico.tools.client import load_workflow
from pico.tools.environment import ROOT

TEMPLATES = sorted((ROOT / "workflows").glob("*.json"))
WIDGET_TYPES = ("INT", "FLOAT", "STRING", "BOOLEAN", "COMBO")


def widget_names(info):
    for group in ("required", "optional"):
        for name in info["input_order"].get(group, []):
            kind, *options = info["input"][group][name]
            if isinstance(kind, list) or kind in WIDGET_TYPES:
                yield name
                if options and options[0].get("control_after_generate"):
                    yield None


def as_api(template, client):
    links = {link: [str(source), slot] for link, source, slot, *_ in template["links"]}
    graph = {}
    for node in template["nodes"]:
        if node["type"] != "MarkdownNote":
            names = widget_names(client.get(f"/object_info/{node['type']}").json()[node["type"]])
            widgets = {
                name: value
                for name, value in zip(names, node.get("widgets_values", []), strict=False)
                if name
            }
            linked = {socket["name"]: links[socket["link"]] for socket in node["inputs"] if socket["link"]}
            graph[str(node["id"])] = node["type"], widgets | linked
    return graph


@pytest.mark.parametrize("file", TEMPLATES, ids=lambda file: file.stem)
def test_a_template_equals_its_twin(client, file):
    twin = {key: (node["class_type"], node["inputs"]) for key, node in load_workflow(file.stem).items()}
    assert as_api(json.loads(file.read_text("utf-8")), client) == twin


def test_the_template_browser_lists_them(client):
    listed = client.get("/workflow_templates").json()["ComfyUI-PiCo"]
    assert set(listed) == {file.stem for file in TEMPLATES} >= {"paper", "sd15", "sdxl", "sdxl_lora"}

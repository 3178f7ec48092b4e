"""The templates hold widget values by position. Read against today's nodes, they must give their twins."""

import pytest

from pico.tools.harness.client import inputs_of, load_workflow
from pico.tools.release.templates import (
    RELEASED_TEMPLATES,
    SHIPPED_TEMPLATES,
    TEMPLATES,
    read,
    twin_of,
    unreleased,
)

WIDGET_TYPES = ("INT", "FLOAT", "STRING", "BOOLEAN", "COMBO")
LOADERS = ("CheckpointLoaderSimple", "LoraLoader", "UNETLoader", "CLIPLoader", "VAELoader")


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


def label(file):
    return f"{file.parent.name}/{file.stem}"


@pytest.mark.parametrize("file", TEMPLATES + RELEASED_TEMPLATES, ids=label)
def test_a_template_equals_its_twin(client, file):
    twin = {key: (node["class_type"], node["inputs"]) for key, node in read(twin_of(file)).items()}
    assert as_api(read(file), client) == twin


def test_each_template_has_a_frozen_copy():
    assert unreleased() == [], "Raise the version, and run tools/dev.py workflows --freeze"


def test_each_opened_copy_of_a_template_gets_its_own_id():
    """The panels find their results by it."""
    assert [file.name for file in TEMPLATES if "id" in read(file)] == []


def test_the_template_browser_lists_them_with_thumbnails(client):
    listed = client.get("/workflow_templates").json()["ComfyUI-PiCo"]
    assert set(listed) == {file.stem for file in SHIPPED_TEMPLATES} >= {"paper", "sd15", "sdxl", "sdxl_lora"}
    for name in listed:
        assert client.get(f"/api/workflow_templates/ComfyUI-PiCo/{name}.jpg").content.startswith(b"\xff\xd8")


@pytest.mark.parametrize("file", SHIPPED_TEMPLATES, ids=label)
def test_a_template_has_a_note_with_a_link_for_each_model(file):
    template = read(file)
    (note,) = (node for node in template["nodes"] if node["type"] == "MarkdownNote")
    for node in (node for node in template["nodes"] if node["type"] in LOADERS):
        (model,) = node["properties"]["models"]
        assert model["name"] == node["widgets_values"][0] == model["url"].rpartition("/")[2]
        assert model["url"] in note["widgets_values"][0]


@pytest.mark.parametrize("name", ["z_image_turbo", "krea2_turbo"])
def test_comfyui_knows_the_type_of_text_encoder(client, name):
    known, *_ = client.get("/object_info/CLIPLoader").json()["CLIPLoader"]["input"]["required"]["type"]
    assert inputs_of(load_workflow(name), "CLIPLoader")["type"] in known

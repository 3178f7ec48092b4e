"""The installed pack in a real server, over HTTP."""

import json
import time

import numpy as np
import pytest

from pico.nodes.extension import NODES
from pico.tools.commands.demo import plain_twin
from pico.tools.harness.client import WorkflowError, inputs_of, load_workflow, node_id
from pico.tools.release.templates import RELEASED_TEMPLATES, SHIPPED_TEMPLATES, read, twin_of

NODE_IDS = [node.define_schema().node_id for node in NODES]
FAMILIES = {"sdxl": "SDXL", "sdxl_lora": "SDXL", "paper": "SD20", "flux": "Flux"}
MINIATURE = {"folder": "miniature-clipseg", "width": 128, "height": 128, "steps": 6}


@pytest.fixture
def graph():
    graph = load_workflow("miniature")
    inputs_of(graph, "PiCoKSampler")["steps"] = 10
    return graph


def saved(client, graph):
    return client.images(client.run(graph)[node_id(graph, "SaveImage")])


def same_pixels(a, b):
    return np.array_equal(np.array(a), np.array(b))


@pytest.mark.parametrize("name", NODE_IDS)
def test_each_node_has_tooltips_and_a_help_page(client, name):
    info = client.get(f"/object_info/{name}").json()[name]
    inputs = info["input"]["required"] | info["input"].get("optional", {})
    assert all(options["tooltip"] for _, options in inputs.values())
    assert all(info["output_tooltips"])
    assert info["display_name"] in client.get(f"/extensions/ComfyUI-PiCo/docs/{name}.md").text


def test_the_miniature_workflow_gives_images_a_sheet_and_reports(client, graph):
    inputs_of(graph, "PiCoNoiseCandidates").update(images=2, ratio=3)
    outputs = client.run(graph)
    images = client.images(outputs[node_id(graph, "SaveImage")])
    assert [image.size for image in images] == [(128, 128)] * 2
    assert json.loads(images[0].info["prompt"]).keys() == graph.keys()
    assert len(outputs[node_id(graph, "PiCoNoiseScorer")]["images"]) == 1
    concepts, ranking, control = (outputs[key]["text"][0] for key in ("12", "13", "14"))
    assert concepts == "red circle\nblue square"
    assert "6. seed" in ranking
    assert control.count("Control (balanced)") == 2


def test_zero_strength_and_one_candidate_is_the_plain_image(client, graph):
    inputs_of(graph, "PiCoReferringMaskControl")["strength"] = 0
    inputs_of(graph, "PiCoNoiseCandidates")["ratio"] = 1
    assert same_pixels(saved(client, graph)[0], saved(client, plain_twin(graph))[0])


def test_the_stages_work_among_stock_samplers(client, graph):
    (ours,) = saved(client, graph)
    sampler, scorer = node_id(graph, "PiCoKSampler"), node_id(graph, "PiCoNoiseScorer")
    given = graph[sampler]["inputs"]
    del given["ranking"], graph["14"]

    graph[sampler] = {"class_type": "KSampler", "inputs": given | {"seed": [scorer, 2]}}
    assert same_pixels(saved(client, graph)[0], ours)

    def node(class_type, *names, **inputs):
        return {"class_type": class_type, "inputs": {name: given[name] for name in names} | inputs}

    graph["pick"] = node("PiCoPickNoise", ranking=[scorer, 0], rank=1)
    graph["guider"] = node("CFGGuider", "model", "positive", "negative", "cfg")
    graph["select"] = node("KSamplerSelect", "sampler_name")
    graph["sigmas"] = node("BasicScheduler", "model", "scheduler", "steps", "denoise")
    links = {"noise": ["pick", 0], "guider": ["guider", 0], "sampler": ["select", 0], "sigmas": ["sigmas", 0]}
    graph[sampler] = node("SamplerCustomAdvanced", "latent_image", **links)
    assert same_pixels(saved(client, graph)[0], ours)

    graph["pick"]["inputs"]["rank"] = 2
    job = client.queue(graph)
    second = client.images(client.wait(job)[node_id(graph, "SaveImage")])[0]
    messages = dict(client.get(f"/history/{job}").json()[job]["status"]["messages"])
    assert scorer in messages["execution_cached"]["nodes"]
    assert not same_pixels(second, ours)


def test_before_and_after_share_one_seed(client):
    graph = changed(load_workflow("before_after"), MINIATURE | {"strength": 0, "ratio": 1})
    graph["1"] = load_workflow("miniature")["1"]
    outputs = client.run(graph)
    before, *after = (
        client.images(outputs[k])[0] for k, n in graph.items() if n["class_type"] == "SaveImage"
    )
    assert [same_pixels(before, image) for image in after] == [True, True]


def test_cancel_stops_the_search(client, graph):
    inputs_of(graph, "PiCoNoiseCandidates")["ratio"] = 1
    client.run(graph)  # With all else cached, the search is the first thing to run.
    inputs_of(graph, "PiCoNoiseCandidates")["ratio"] = 1000
    job = client.queue(graph)
    while not client.get(f"/history/{job}").json():
        time.sleep(1)
        client.post("/interrupt", {})
    with pytest.raises(WorkflowError, match="PiCoNoiseScorer: cancelled"):
        client.wait(job)


def test_a_missing_segmenter_is_an_error_with_a_remedy(client, graph):
    inputs_of(graph, "PiCoSegmenterLoader")["folder"] = "clipseg-rd64-refined"
    with pytest.raises(WorkflowError, match=r"PiCoSegmenterLoader: .* put them in .*clipseg-rd64-refined"):
        client.run(graph)


def distinct_workflows():
    """Today's, and the frozen ones that differ. Sorted by family, so that each checkpoint loads once."""
    found = {}
    for file in SHIPPED_TEMPLATES + RELEASED_TEMPLATES:
        graph, family = read(twin_of(file)), FAMILIES.get(file.stem, "SD15")
        case = pytest.param(family, graph, id=f"{file.parent.name}/{file.stem}")
        found.setdefault(json.dumps(graph, sort_keys=True), case)
    return sorted(found.values(), key=lambda case: case.values[0])


@pytest.mark.parametrize(("family", "workflow"), distinct_workflows())
def test_each_shipped_workflow_runs_and_pico_changes_its_image(client, family, workflow):
    if family == "Flux":  # Load Checkpoint would build the whole of T5-XXL.
        workflow = workflow | {"1": {"class_type": "PiCoMiniatureLoader", "inputs": {"recipe": "turbo"}}}
    stand_ins = {
        "ckpt_name": f"{family}.ckpt",
        "lora_name": "random.safetensors",
        "folder": "miniature-clipseg",
    }
    # Validation would discard all that the miniature's segmenter finds in these images.
    small = {"width": 64, "height": 64, "ratio": 2, "steps": 4, "validation": False}
    ours = saved(client, changed(workflow, stand_ins | small))
    other = saved(client, changed(workflow, stand_ins | small | {"strength": 0, "rank": 2}))
    assert not same_pixels(ours[0], other[0])


def changed(graph, values):
    """Every input of these names takes the value."""
    return {
        key: node | {"inputs": {name: values.get(name, value) for name, value in node["inputs"].items()}}
        for key, node in graph.items()
    }

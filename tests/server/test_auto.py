"""PiCo Auto and PiCo Check among stock nodes, in a real server."""

import asyncio

import aiohttp
import pytest

from pico.tests.server.graphs import (
    changed,
    on_miniature,
    same_pixels,
    saved,
    seed_that_is_fixed,
    with_custom_sampler,
)
from pico.tools.commands.demo import plain_twin
from pico.tools.harness.client import WorkflowError, inputs_of, load_workflow, node_id

MINIATURE = changed(load_workflow("miniature"), steps=8)
AUTO, SAMPLER, SAVE = (node_id(MINIATURE, name) for name in ("PiCoAuto", "KSampler", "SaveImage"))


@pytest.fixture(scope="module")
def seed(client):
    return seed_that_is_fixed(client, MINIATURE)


@pytest.fixture
def graph(seed):
    return changed(MINIATURE, seed=seed)


def run(client, graph):
    """The saved image, and what PiCo Auto showed."""
    outputs = client.wait(job := client.queue(graph))
    return client.images(outputs[SAVE])[0], client.shown_later(job)[node_id(graph, "PiCoAuto")]


def test_its_history_tells_what_was_done_and_holds_the_plain_image(client, graph):
    image, shown = run(client, graph)
    assert all(words in shown["text"][0] for words in ("× a plain render", "Before: ", "Done: "))
    (untouched,) = client.images({"images": shown["pico"][0]["untouched"]})
    assert same_pixels(untouched, saved(client, plain_twin(graph))[0])
    assert not same_pixels(untouched, image)
    assert client.shown_later("no such job") == {}


@pytest.mark.parametrize(("custom", "loader"), [(False, False), (True, False), (True, True)])
def test_the_sampler_node_and_the_segmenter_loader_make_no_difference(client, graph, seed, custom, loader):
    expected, told = run(client, graph)
    if custom:
        graph = with_custom_sampler(
            graph, SAMPLER, {"class_type": "RandomNoise", "inputs": {"noise_seed": seed}}
        )
    if not loader:
        del graph[node_id(graph, "PiCoSegmenterLoader")], graph[AUTO]["inputs"]["segmenter"]
    image, shown = run(client, graph)
    assert same_pixels(image, expected)
    assert shown["text"] == told["text"]
    assert shown["images"] != told["images"]  # It did run again.


def test_a_cached_image_keeps_its_own_report(client, graph, seed):
    other, first, again = (run(client, changed(graph, seed=each))[1] for each in (seed + 1, seed, seed))
    assert again == first != other


def test_a_copy_of_the_node_shows_its_own_report(client, graph):
    client.run(graph)
    graph["copy"] = graph.pop(AUTO)
    for inputs in (node["inputs"] for node in graph.values()):
        inputs |= {name: ["copy", link[1]] for name, link in inputs.items() if link in ([AUTO, 0], [AUTO, 1])}
    client.wait(job := client.queue(changed(graph, steps=2)))
    assert list(client.shown_later(job)) == ["copy"]


def test_cancel_stops_a_fix(client, graph):
    steps, images = 4, 8
    graph = changed(graph, steps=steps, batch_size=images, max_cost=20)

    async def cancel_once_fixing():
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{client.address}/ws") as socket:
            own_id = (await socket.receive_json())["data"]["sid"]
            job = client.post("/prompt", {"prompt": graph, "client_id": own_id}).json()["prompt_id"]
            while True:
                message = await socket.receive_json()
                kind, data = message["type"], message["data"]
                assert kind not in ("execution_success", "execution_error")
                if kind == "progress" and data["max"] > steps and data["value"] < data["max"]:
                    client.post("/interrupt", {})
                    return job

    job = asyncio.run(cancel_once_fixing())
    with pytest.raises(WorkflowError, match="KSampler: cancelled"):
        client.wait(job)
    assert client.shown_later(job) == {}


def test_before_and_after_share_one_seed_that_cannot_be_negative(client, seed):
    graph = on_miniature(load_workflow("before_after"))
    source = node_id(graph, "SeedNode")
    assert client.get("/object_info/SeedNode").json()["SeedNode"]["input"]["required"]["seed"][1]["min"] == 0
    assert [node["inputs"]["seed"] for node in graph.values() if node["class_type"] == "KSampler"] == [
        [source, 0]
    ] * 2

    graph[source]["inputs"]["seed"] = seed
    outputs = client.wait(job := client.queue(graph))
    images = {
        node["_meta"]["title"]: client.images(outputs[key])[0]
        for key, node in graph.items()
        if node["class_type"] == "SaveImage"
    }
    untouched = client.shown_later(job)[node_id(graph, "PiCoAuto")]["pico"][0]["untouched"]
    assert same_pixels(images["Before"], client.images({"images": untouched})[0])
    assert not same_pixels(images["Before"], images["After"])


def test_repair_changes_a_finished_image(client, graph):
    plain = saved(client, plain_twin(graph))[0]
    settings = {k: v for k, v in graph[SAMPLER]["inputs"].items() if k not in ("latent_image", "denoise")}
    graph[SAMPLER]["inputs"]["model"] = settings["model"] = graph[AUTO]["inputs"]["model"]
    given = {"image": graph[SAVE]["inputs"]["images"], "vae": graph[AUTO]["inputs"]["vae"]}
    graph["repair"] = {"class_type": "PiCoRepair", "inputs": settings | given}
    graph[SAVE]["inputs"]["images"] = ["repair", 0]
    outputs = client.run(graph)
    assert "Before: " in outputs["repair"]["text"][0]
    assert not same_pixels(client.images(outputs[SAVE])[0], plain)


@pytest.mark.parametrize(("wanted", "kept", "rejected"), [("a red circle", 2, 0), ("a green arrow", 0, 2)])
def test_an_empty_side_of_the_check_saves_nothing(client, wanted, kept, rejected):
    graph = on_miniature(load_workflow("overnight_batch"), prompt="a red circle", batch_size=2)
    parser = node_id(graph, "PiCoConceptParser")
    graph["wanted"] = changed(graph, prompt=wanted)[parser]
    inputs_of(graph, "PiCoCheck")["concepts"] = ["wanted", 1]
    outputs = client.run(graph)
    sides = (outputs.get(node_id(graph, name), {"images": []}) for name in ("SaveImage", "PreviewImage"))
    assert [len(side["images"]) for side in sides] == [kept, rejected]

"""Picking and control in a real server."""

import json
import re
import time

import numpy as np
import pytest

from pico.pico_core.drawing.sheet import TILE_WIDTH
from pico.tests.server.graphs import changed, on_miniature, same_pixels, saved, with_custom_sampler
from pico.tools.harness.client import WorkflowError, inputs_of, load_workflow, node_id
from pico.tools.release.templates import FROZEN, read

SCORER, CONTROL, SAMPLER, SAVE = "7", "8", "9", "11"  # in every staged template


@pytest.fixture
def graph():
    return on_miniature(load_workflow("staged"), ratio=3, stop_early=False)


def released(name, **values):
    return on_miniature(read(FROZEN / "0.1.0" / "api" / f"{name}.json"), **values)


def seeds_of(outputs):
    return re.findall(r"^\d+\. seed (\d+)", outputs[SCORER]["text"][0], re.MULTILINE)


def plain_image(client, seed):
    graph = on_miniature(load_workflow("control_only"), strength=0, seed=int(seed))
    inputs_of(graph, "KSampler")["model"] = ["miniature", 0]
    return saved(client, graph)[0]


def framed(client, outputs):
    """The ranks that have a frame on the contact sheet, which is one row of tiles."""
    sheet = np.array(client.images(outputs[SCORER])[0])
    return [rank for rank, edge in enumerate(sheet[-50, 3::TILE_WIDTH], 1) if edge.min() > 128]


def test_it_gives_images_a_sheet_and_reports(client, graph):
    inputs_of(graph, "PiCoNoiseCandidates").update(images=2, ratio=2)
    outputs = client.run(graph)
    images = client.images(outputs[SAVE])
    assert [image.size for image in images] == [(128, 128)] * 2
    assert json.loads(images[0].info["prompt"]).keys() == graph.keys()
    assert outputs[node_id(graph, "PiCoConceptParser")]["text"] == ["red circle\nblue square"]
    assert re.findall(r"Seed (\d+)", outputs[SAMPLER]["text"][0]) == seeds_of(outputs)[:2]
    assert framed(client, outputs) == [1, 2]


def test_zero_strength_and_one_candidate_is_the_plain_image(client, graph):
    assert same_pixels(saved(client, changed(graph, strength=0, ratio=1))[0], plain_image(client, 1))


def test_the_stages_work_among_stock_samplers(client, graph):
    (ours,) = saved(client, graph)
    given = graph[SAMPLER]["inputs"]
    del given["ranking"]
    graph[SAMPLER] = {"class_type": "KSampler", "inputs": given | {"seed": [SCORER, 2]}}
    assert same_pixels(saved(client, graph)[0], ours)

    pick = {"class_type": "PiCoPickNoise", "inputs": {"ranking": [SCORER, 0], "rank": 1}}
    graph = with_custom_sampler(graph, SAMPLER, pick)
    assert same_pixels(saved(client, graph)[0], ours)

    outputs = client.wait(job := client.queue(changed(graph, rank=2)))
    messages = dict(client.get(f"/history/{job}").json()[job]["status"]["messages"])
    assert SCORER in messages["execution_cached"]["nodes"]
    assert not same_pixels(client.images(outputs[SAVE])[0], ours)


def test_pick_noise_may_be_wired_beside_the_ranking(client, graph):
    graph["pick"] = {"class_type": "PiCoPickNoise", "inputs": {"ranking": [SCORER, 0], "rank": 3}}
    graph[SAMPLER]["inputs"]["noise"] = ["pick", 0]
    outputs = client.run(graph)
    assert outputs[SAMPLER]["text"][0].startswith(f"Seed {seeds_of(outputs)[2]}\n")
    assert framed(client, outputs) == []  # The scorer cannot know which rank is taken.


def test_a_released_workflow_still_takes_rank_3(client):
    outputs = client.run(released("picking_only", rank=3, ratio=4))
    assert len(seeds := seeds_of(outputs)) == 4
    assert same_pixels(client.images(outputs[SAVE])[0], plain_image(client, seeds[2]))


def test_a_released_workflow_previews_with_its_own_sampler(client):
    outputs = client.run(released("sd15", sampler_name="euler_ancestral", ratio=2))
    scorer, sampler = (outputs[node]["text"][0] for node in (SCORER, SAMPLER))
    assert "Previewed" in scorer
    assert "not known" not in scorer
    assert "to search" in sampler
    assert "previews were made with" not in sampler


def test_a_chosen_seed_outranks_pick_noise_and_keeps_the_sheet(client):
    graph = on_miniature(load_workflow("picking_only"), ratio=3, rank=2)
    seeds = seeds_of(client.run(graph))
    outputs = client.run(changed(graph, chosen_seed=seeds[2]))
    assert (seeds_of(outputs), framed(client, outputs)) == (seeds, [3])
    assert same_pixels(client.images(outputs[SAVE])[0], plain_image(client, seeds[2]))

    # Previews that were made with other settings are not shown again.
    assert seeds_of(client.run(changed(graph, chosen_seed=seeds[2], cfg=2))) == [seeds[2]]


def test_a_chosen_seed_needs_no_earlier_search(client, graph):
    outputs = client.run(changed(graph, chosen_seed=" 0 ", seed=77))
    assert seeds_of(outputs) == ["0"]
    assert outputs[SAMPLER]["text"][0].startswith("Seed 0\n")
    with pytest.raises(WorkflowError, match="chosen_seed is '-1', which is not a seed"):
        client.run(changed(graph, chosen_seed="-1"))


def test_cancel_stops_the_search(client, graph):
    client.run(changed(graph, ratio=1))  # With all else cached, the search is the first thing to run.
    job = client.queue(changed(graph, ratio=1000))
    while not client.get(f"/history/{job}").json():
        time.sleep(1)
        client.post("/interrupt", {})
    with pytest.raises(WorkflowError, match="PiCoNoiseScorer: cancelled"):
        client.wait(job)


def test_a_missing_segmenter_is_an_error_with_a_remedy(client, graph):
    with pytest.raises(WorkflowError, match=r"PiCoSegmenterLoader: .* put them in .*clipseg-rd64-refined"):
        client.run(changed(graph, folder="clipseg-rd64-refined"))

"""What the scorer learns from the queued workflow."""

import pytest

from pico.nodes.host.picking.downstream import Downstream, with_downstream

SETTINGS = {"sampler_name": "euler_ancestral", "steps": 12, "scheduler": "karras"}


def found(**nodes):
    graph = {key: {"class_type": kind, "inputs": inputs} for key, (kind, inputs) in nodes.items()}
    graph["scorer"] = {"class_type": "PiCoNoiseScorer", "inputs": {"downstream_steps": 99}}
    return Downstream.taken_from(with_downstream({"prompt": graph})["prompt"]["scorer"]["inputs"])


@pytest.mark.parametrize(
    ("kind", "socket", "output"), [("PiCoKSampler", "ranking", 0), ("KSampler", "seed", 2)]
)
def test_a_sampler_nodes_widgets(kind, socket, output):
    expected = Downstream(**SETTINGS, renders=socket)
    assert found(sampler=(kind, SETTINGS | {socket: ["scorer", output]})) == expected


def test_through_pick_noise_every_rank_is_needed():
    pick, sampler = (
        ("PiCoPickNoise", {"ranking": ["scorer", 0]}),
        ("KSampler", SETTINGS | {"seed": ["pick", 1]}),
    )
    assert found(pick=pick, sampler=sampler) == Downstream(**SETTINGS, ranks=True, renders="")


@pytest.mark.parametrize(
    ("model", "schedule"),
    [("loader", {"sigmas": ["sigmas", 0]}), ("control", {"steps": 9, "scheduler": "beta"})],
)
def test_a_custom_sampler_is_linked_without_a_loop(model, schedule):
    assert found(
        loader=("UNETLoader", {}),
        control=("PiCoReferringMaskControl", {"ranking": ["scorer", 0]}),
        select=("KSamplerSelect", {}),
        sigmas=("BasicScheduler", {"model": [model, 0], "steps": 9, "scheduler": "beta"}),
        noise=("RandomNoise", {"noise_seed": ["scorer", 2]}),
        sampler=(
            "SamplerCustomAdvanced",
            {"noise": ["noise", 0], "sampler": ["select", 0], "sigmas": ["sigmas", 0]},
        ),
    ) == Downstream(sampler=["select", 0], **schedule, renders="seed")


def test_another_packs_own_sampler_is_not_guessed_and_nothing_stale_stays():
    assert found(
        sampler=("Other", SETTINGS | {"sampler_name": "multistep/res_2m", "seed": ["scorer", 2]})
    ) == Downstream(renders="seed")

"""What a controlled step costs in transfers and waits, and that the simulation notices mistakes."""

from collections import Counter
from itertools import pairwise

import comfy.sample
import comfy.samplers
import pytest
import torch

from pico.nodes.host.control.run import ControlRun
from pico.nodes.host.control.tinting import Tints
from pico.nodes.host.control.weight_maps import WeightMaps
from pico.nodes.host.noise import fitted
from pico.tests.device.simulation import SECOND
from pico.tests.spies import Halves


def extra_traffic(device, rig, sampler="euler", **inputs):
    """Beyond stock's, for each step after the first that has no mask update."""
    segmenter = Halves(logit=2, lead=4)
    latent = fitted(rig.latent, rig.model)["samples"]
    sigmas = comfy.samplers.calculate_sigmas(rig.model.get_model_object("model_sampling"), "simple", 6)

    def traffic(model):
        seen = []

        def callback(*_):
            seen.append(device.counts + Counter(updates=len(segmenter.images)))

        noise, conds = comfy.sample.prepare_noise(latent, 0), (rig.positive, rig.negative)
        result = comfy.sample.sample_custom(
            model,
            noise,
            rig.cfg,
            comfy.samplers.sampler_object(sampler),
            sigmas,
            *conds,
            latent,
            callback=callback,
            seed=0,
        )
        return result, [after - before for before, after in pairwise(seen)]

    controlled = rig.control(segmenter=segmenter, updates=2, end_percent=1.0, **inputs)
    (plain, stock), (steered, ours) = traffic(rig.model), traffic(controlled)
    assert not torch.equal(plain, steered)
    quiet = [own - theirs for own, theirs in zip(ours, stock, strict=True) if not own["updates"]]
    assert len(quiet) >= 3
    return sum(quiet, Counter())


def test_second_device_has_no_extra_transfer_or_wait_between_mask_updates(device, miniature):
    assert extra_traffic(device, miniature) == {}


def test_second_device_has_none_while_things_are_held_in_place(device, turbo):
    assert extra_traffic(device, turbo, "res_multistep", masks=torch.eye(2)[:, None]) == {}


def test_second_device_has_none_while_things_are_tinted(device, turbo, monkeypatch):
    tinted, applied = [], Tints.applied
    monkeypatch.setattr(Tints, "applied", lambda *args: tinted.append(True) or applied(*args))
    rig = turbo.but(prompt="a brown circle and a brown square")  # The miniature knows no brown.
    assert extra_traffic(device, rig) == {}
    assert len(tinted) > 1  # in the step of an update, and in those after it


def test_second_device_catches_weights_left_on_the_cpu(device, miniature, monkeypatch):
    for name in ("all_tokens", "weighted_tokens"):
        method = getattr(WeightMaps, name)
        monkeypatch.setattr(WeightMaps, name, lambda *args, method=method: method(*args[:-1], "cpu"))
    with pytest.raises(RuntimeError, match="same device"):
        miniature.sample_stock(model=miniature.control(method="paper"))


def test_second_device_catches_a_wait_in_each_step(device, turbo, monkeypatch):
    monkeypatch.setattr(ControlRun, "_level_of", lambda run, sigma: float(sigma[0]))
    assert extra_traffic(device, turbo).keys() == {"waits"}


def test_second_device_catches_an_upload_in_each_step(device, turbo, monkeypatch):
    method = WeightMaps.weighted_tokens
    monkeypatch.setattr(
        WeightMaps, "weighted_tokens", lambda maps, *args: maps._weighted.clear() or method(maps, *args)
    )
    assert extra_traffic(device, turbo).keys() == {"uploads"}


@pytest.mark.parametrize(
    "mistake",
    [
        lambda here, there: here + there,
        lambda here, there: torch.cat([here, there[:1]]),
        lambda here, there: here[there.long()],
        lambda here, there: here.where(there > 0, 1),
        lambda here, there: there.numpy(),
    ],
)
def test_second_device_refuses_what_a_gpu_refuses(device, mistake):
    with pytest.raises((RuntimeError, TypeError), match="device"):
        mistake(torch.zeros(2), torch.zeros(2, device=SECOND))

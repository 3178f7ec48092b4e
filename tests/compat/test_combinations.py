"""Two hundred seeded combinations of everything else here."""

import random
from itertools import permutations

import comfy.samplers
import pytest
import torch

from pico.tests.compat.parts import CONDITIONINGS, LEFT, PATCHES, RIGHT

PROMPTS = (
    "a red circle and a blue square",
    "(a green cross:1.3), a white circle and a yellow triangle",
    "a purple square",
    "masterpiece",
    "very " * 74 + "a red circle and a blue circle",
)
SIZES = ((128, 128), (136, 152), (192, 72))
# dpm_adaptive chooses its own number of steps, which can be hundreds.
SAMPLERS = [name for name in comfy.samplers.KSampler.SAMPLERS if name != "dpm_adaptive"]
# The host's SAG fails by itself on any grid but the whole latent's: under Deep Shrink, or in an area.
PATCH_PAIRS = [pair for pair in permutations(PATCHES, 2) if set(pair) != {"SAG", "Deep Shrink"}]


@pytest.mark.parametrize("seed", range(200))
def test_no_crash_and_no_nan(rig, seed, caplog):
    choose = random.Random(seed).choice
    rig = rig.but(
        prompt=choose(PROMPTS),
        size=choose(SIZES),
        steps=choose([3, 4]),
        cfg=choose([1.0, 2.0, 7.0]),
        sampler_name=choose(SAMPLERS),
        scheduler=choose(["normal", "karras", "sgm_uniform", "beta"]),
        ratio=2,
    ).with_auto(max_cost=choose([1, 4]))
    images = choose([1, 1, 2])
    latent = {"samples": rig.latent["samples"].repeat(images, 1, 1, 1)} | choose(
        [{}, {}, {"noise_mask": RIGHT}]
    )
    conditioning, (first, second) = choose(list(CONDITIONINGS)), choose(PATCH_PAIRS)
    if "SAG" in (first, second) and conditioning in ("area", "mask bounds"):
        conditioning = "mask"
    given = CONDITIONINGS[conditioning](rig)
    given |= {"latent_image": latent, "denoise": choose([1.0, 1.0, 0.85, 0.4])}
    method, painted = choose(["balanced", "paper"]), choose([None, LEFT]) if rig.concepts.concepts else None
    before, after = PATCHES[first], PATCHES[second]
    model = after(rig.control(model=before(rig.model), method=method, masks=painted))
    steps = {"preview_steps": 1} if method == "paper" else {}
    ranking = choose(
        [lambda: None, lambda: rig.score(seed, model=model, method=method, **steps, **given)[0]]
    )()
    result, masks, report = rig.sample(seed, model=model, ranking=ranking, **given)
    assert result["samples"].shape == latent["samples"].shape
    assert torch.isfinite(result["samples"]).all()
    assert torch.isfinite(masks).all()
    assert not [record for record in caplog.records if record.exc_info], report

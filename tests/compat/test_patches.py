"""Other patches on the model, in either node order."""

import pytest
import torch
from comfy_extras.nodes_freelunch import FreeU_V2

from pico.tests.compat.order import assert_both_act_in_either_order
from pico.tests.compat.parts import PATCHES, with_controlnet
from pico.tests.control.edits import assert_edited, in_columns, paper_weights
from pico.tests.spies import Halves, same, watch_attention


@pytest.mark.parametrize("name", PATCHES)
def test_both_act_and_the_order_does_not_matter(rig, name):
    assert_both_act_in_either_order(rig, PATCHES[name])


def test_freeu_on_a_stable_diffusion_unet(sd15):
    freeu = FreeU_V2.execute(sd15.model, 1.3, 1.4, 0.9, 0.2)[0]
    idle = sd15.control(
        model=freeu, segmenter=Halves(logit=2, lead=4), concept_mask=False, exclusive_mask=False
    )
    assert same(sd15.sample_stock(model=idle), sd15.sample_stock(model=freeu))


def test_deep_shrink_on_a_tall_image_edits_the_shrunken_grid(rig):
    rig = rig.but(size=(360, 1024), steps=2, cfg=1.0)
    model, calls = watch_attention(rig.control(method="paper", segmenter=Halves()))
    rig.sample_stock(model=PATCHES["Deep Shrink"](model))
    assert calls[0]["q"].shape[1] == 32 * 12
    assert_edited(
        calls[0], {0: paper_weights(77, grid=(32, 12), split=6)}, pixels=in_columns((32, 12), [0, 1, 10, 11])
    )


def previews(rig, seed=0, **inputs):
    segmenter = Halves()
    rig.score(seed, segmenter=segmenter, stop_early=False, **inputs)
    return torch.cat(segmenter.images)


def test_previews_use_the_users_loras_and_controlnet(rig):
    rig = rig.but(ratio=2)
    positive, negative = with_controlnet(rig, rig.positive, torch.ones(1, 64, 64, 3))
    assert not torch.allclose(previews(rig), previews(rig, model=PATCHES["LoRA stack"](rig.model)), atol=0.01)
    assert not torch.allclose(previews(rig), previews(rig, positive=positive, negative=negative), atol=0.01)


def test_every_seed_is_previewed_with_the_first_of_several_hints(rig):
    rig = rig.but(ratio=2)
    hints = torch.stack([torch.ones(64, 64, 3), torch.zeros(64, 64, 3)])
    seen = [previews(rig, positive=with_controlnet(rig, rig.positive, h)[0]) for h in (hints, hints[:1])]
    torch.testing.assert_close(*seen, atol=1e-3, rtol=0)


def test_a_guidance_patch_is_never_run_without_its_negative(rig):
    given = []
    model = rig.model.clone()
    model.set_model_sampler_pre_cfg_function(lambda args: given.append(args["conds"][1]) or args["conds_out"])
    rig.but(ratio=1).score(0, model=model)
    assert given
    assert None not in given

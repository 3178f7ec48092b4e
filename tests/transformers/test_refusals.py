"""What the control cannot do on a transformer, it says."""

import comfy.supported_models
import pytest
import torch
from comfy.supported_models_base import ClipTarget
from comfy.text_encoders import ovis
from node_helpers import conditioning_set_values

from pico.tests.spies import Halves, same
from pico.tools.harness.transformer_architectures import FAMILIES, random_clip, random_model

SAME_NETWORK = {"LongCatImage": "Flux", "Lumina2": "ZImage", "CosmosT2IPredict2": "Anima"}


@pytest.mark.parametrize(("other", "relative"), SAME_NETWORK.items())
def test_another_family_is_refused_by_name_before_sampling(rig, other, relative):
    with pytest.raises(ValueError, match=rf"^{other} models are not supported.*Picking still works"):
        rig.control(model=random_model(other, FAMILIES[relative].layers))


@pytest.mark.parametrize("variant", ["FluxSchnell", "FluxInpaint"])
def test_fluxs_variants_are_controlled_under_another_packs_subclass(rig_of, variant):
    model = random_model(variant, FAMILIES["Flux"].layers)
    model.model.model_config.__class__ = type("Theirs", (getattr(comfy.supported_models, variant),), {})
    rig = rig_of("Flux").but(model=model)
    assert not same(
        rig.sample_stock(model=rig.control(method="paper", segmenter=Halves())), rig.sample_stock()
    )


def test_an_unknown_text_encoder_is_named_by_the_parser_and_by_the_control(rig_of):
    rig = rig_of("Flux").but(clip=random_clip(ClipTarget(ovis.OvisTokenizer, ovis.te())))
    assert "Picking works, but the control does not" in rig.parsed[2]
    assert "(qwen3_2b)" in rig.parsed[2]
    with pytest.raises(ValueError, match="no token positions"):
        rig.control()


def test_a_latent_of_several_frames_is_refused(rig_of):
    rig = rig_of("QwenImage")
    with pytest.raises(ValueError, match="has 3 frames"):
        rig.sample_stock(model=rig.control(), latent_image={"samples": torch.zeros(1, 16, 3, 8, 8)})


def test_a_patch_that_adds_tokens_is_named(rig_of):
    rig = rig_of("Flux")
    model = rig.control()
    model.set_model_post_input_patch(
        lambda given: given | {name: given[name].repeat(1, 2, 1) for name in ("txt", "txt_ids")}
    )
    with pytest.raises(ValueError, match=r"reshaped attention.*\(1, 280, 280\), but got \(1, 536, 536\)"):
        rig.sample_stock(model=model)


def test_z_images_reference_images_are_refused_since_they_reorder_its_tokens(rig_of):
    rig = rig_of("ZImage")
    positive = conditioning_set_values(rig.positive, {"reference_latents": [torch.ones(1, 16, 8, 16)]})
    rig.sample_stock(positive=positive)
    with pytest.raises(ValueError, match="reshaped attention"):
        rig.sample_stock(model=rig.control(), positive=positive)

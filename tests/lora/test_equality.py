"""Against Load LoRA, which merges the weights."""

import comfy.sd
import pytest
import torch

from pico.nodes.host.lora.call_masks import CallMasks
from pico.tools.harness.architectures import checkpoint, detected

from .conftest import HIGH, LOW, confined, error, low_rank, merged, noise, random_lora

EVERYWHERE, NOWHERE = torch.ones(1, 8, 8), torch.zeros(1, 8, 8)
ROUNDING = 0.01  # The thin text encoders merge in half precision.


def assert_equals_the_stock_loader(rig, file):
    plain, stock = (each.sample_stock()["samples"] for each in (rig, merged(rig, file, 0.8, 0.6)))
    strengths = {"strength_model": 0.8, "strength_clip": 0.6}
    assert error(confined(rig, file, "circle", mask=EVERYWHERE, **strengths), stock, plain) < ROUNDING
    assert error(confined(rig, file, "circle", mask=NOWHERE, **strengths), plain, stock) < 1e-3


def test_all_ones_is_load_lora_and_all_zeros_is_no_lora_on_a_transformer(rig_of, name, saved):
    rig = rig_of(name)
    assert_equals_the_stock_loader(rig, saved(random_lora(rig)))


@pytest.mark.parametrize("family", ["SD15", "SDXL"])
def test_and_on_a_unet(rig, family, saved):
    model, clip, vae = detected(checkpoint(family), torch.float32)
    rig = rig.but(model=model, clip=clip, vae=vae, size=(72, 40), steps=1, cfg=1.0)
    assert_equals_the_stock_loader(rig, saved(random_lora(rig)))


def test_weights_in_fp8_take_it_and_stay_as_they_are(rig, saved):
    """Load LoRA rounds its sum to fp8, so the comparison is with the same weights in float32."""
    weights = checkpoint("SD20")
    weights |= {key: w.to(torch.float8_e4m3fn) for key, w in weights.items() if "diffusion_model" in key}
    model, clip, vae = detected(dict(weights), torch.float8_e4m3fn)
    narrow = rig.but(model=model, clip=clip, vae=vae, size=(72, 40), steps=1, cfg=1.0)
    wide = narrow.but(model=comfy.sd.load_diffusion_model_state_dict(weights, {"dtype": torch.float32}))
    file = saved(random_lora(narrow, only="diffusion_model"))
    plain, stock = (each.sample_stock()["samples"] for each in (wide, merged(wide, file)))
    assert error(confined(narrow, file, "circle", mask=EVERYWHERE), stock, plain) < ROUNDING
    assert model.model.diffusion_model.middle_block[1].proj_in.weight.dtype == torch.float8_e4m3fn
    assert error(narrow, plain, stock) < ROUNDING


def loha(key, outputs, *inputs):
    columns = torch.Size(inputs).numel()
    return {
        "alpha": torch.tensor(1.0),
        **{f"hada_w{n}_a": noise(f"{key}{n}a", outputs, 2) * 0.5 for n in (1, 2)},
        **{f"hada_w{n}_b": noise(f"{key}{n}b", 2, columns) / columns**0.25 for n in (1, 2)},
    }


def lokr(key, outputs, inputs, *kernel):
    """With both factors whole, alpha means nothing, and trainers write anything there."""
    second = noise(key, outputs // 2, inputs // 2, *kernel)
    second *= 0.1 / second[0].numel() ** 0.5
    return {"lokr_w1": noise(key + "1", 2, 2), "lokr_w2": second, "alpha": torch.tensor(torch.inf)}


def low_rank_lokr(key, outputs, inputs, *kernel):
    second = low_rank(key, outputs // 2, inputs // 2, *kernel)
    return {
        "lokr_w1": noise(key + "1", 2, 2),
        "lokr_w2_a": second["lora_up.weight"].flatten(1),
        "lokr_w2_b": second["lora_down.weight"].flatten(1),
        "alpha": torch.tensor(1.0),
    }


@pytest.mark.parametrize("kind", [loha, lokr, low_rank_lokr])
def test_and_with_other_kinds_of_adapter(rig, kind, saved):
    assert_equals_the_stock_loader(rig.but(steps=2), saved(random_lora(rig, kind)))


def test_and_with_a_file_that_splits_the_models_layers(rig_of, saved):
    """Diffusers keeps q, k and v apart, and the last layer's scale and shift in the other order."""
    shapes = {
        "transformer_blocks.0.attn.to_k": (32, 32),
        "transformer_blocks.0.attn.add_v_proj": (32, 32),
        "single_transformer_blocks.0.proj_mlp": (128, 32),
        "norm_out.linear": (64, 32),
    }
    weights = {
        f"transformer.{key}.{part}": weight
        for key, shape in shapes.items()
        for part, weight in low_rank(key, *shape).items()
    }
    assert_equals_the_stock_loader(rig_of("Flux"), saved(weights))


def test_two_everywhere_are_two_stacked_and_an_ordinary_lora_still_applies(rig):
    rig = rig.but(steps=2, prompt="a (red:1.2) circle and a blue square" + ", very nice" * 30)
    plain, stock = (each.sample_stock()["samples"] for each in (rig, merged(merged(rig, HIGH), LOW)))
    first = confined(rig, HIGH, "circle", mask=EVERYWHERE)
    assert error(confined(first, LOW, "square", mask=EVERYWHERE), stock, plain) < 1e-3
    assert error(merged(first, LOW), stock, plain) < 1e-3


def test_each_layer_of_a_transformer_gets_the_mask_of_its_own_tokens(rig_of, name, saved, monkeypatch):
    """Equality cannot show this, since any mask of ones passes. The grid is 4 patches by 6."""
    rig, seen, masks_of = rig_of(name), {}, CallMasks.__call__
    monkeypatch.setattr(CallMasks, "__call__", lambda *args: seen.setdefault(args[1], masks_of(*args)))
    left = torch.tensor([[[1.0, 0.0]]]).repeat_interleave(48, dim=2).expand(1, 56, 96)
    file = saved(random_lora(rig, only="diffusion_model"))
    rig = confined(confined(rig, file, "circle", mask=left), file, "square", mask=1 - left)
    assert "mixed" not in rig.sample()[2]

    circle, square = rig.concepts.tokens.concepts
    image, found = [1, 1, 1, 0, 0, 0] * 4, set()
    for layer, masks in seen.items():
        weights = masks[0].flatten().tolist()
        start = next((at for at in range(len(weights)) if weights[at : at + 24] == image), None)
        text = weights if start is None else weights[:start]
        if len(text) > 1:
            assert (text.count(1), text.count(0)) == (len(circle), len(square)), layer
            assert text.index(0) - text.index(1) == square[0] - circle[0], layer
        found |= {"text" * (len(text) > 1), "image" * (start is not None)}
    assert found >= {"text", "image"}

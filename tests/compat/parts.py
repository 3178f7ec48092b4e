"""Pieces of users' graphs, made with the host's own nodes."""

import comfy.cldm.cldm
import comfy.controlnet
import nodes as stock
import torch
from comfy_extras.nodes_apg import APG
from comfy_extras.nodes_freelunch import FreeU_V2
from comfy_extras.nodes_model_downscale import PatchModelAddDownscale
from comfy_extras.nodes_pag import PerturbedAttentionGuidance
from comfy_extras.nodes_sag import SelfAttentionGuidance

from pico.tests.reference import explicit_attention
from pico.tools.harness.architectures import randomised

LONG = "dull, " * 50  # two chunks
LEFT, RIGHT = torch.tensor([[[[1.0, 0.0]]], [[[0.0, 1.0]]]]).repeat_interleave(32, -1).repeat(1, 1, 64, 1)


def with_lora(model, key="diffusion_model.out.2.weight", strength=0.01):
    change = torch.randn(model.model_state_dict()[key].shape, generator=torch.Generator().manual_seed(0))
    model = model.clone()
    model.add_patches({key: (change,)}, strength)
    return model


def with_image_prompt(model):
    """Owns a cross-attention slot and adds a term of its own, as IPAdapter does."""
    model = model.clone()
    model.set_model_attn2_replace(
        lambda q, k, v, options: (explicit_attention(q, k, v, options["n_heads"]) + 0.1).to(q), "input", 3
    )
    return model


PATCHES = {
    "LoRA stack": lambda model: with_lora(with_lora(model), "diffusion_model.input_blocks.0.0.weight"),
    "image prompt": with_image_prompt,
    "PAG": lambda model: PerturbedAttentionGuidance.execute(model, 1.0)[0],
    "SAG": lambda model: SelfAttentionGuidance.execute(model, 0.5, 2.0)[0],
    "APG": lambda model: APG.execute(model, 1.0, 5.0, 0.0)[0],
    "FreeU": lambda model: FreeU_V2.execute(model, 1.1, 1.1, 0.9, 0.5)[0],
    "Deep Shrink": lambda model: PatchModelAddDownscale.execute(
        model, 2, 2.0, 0.0, 0.35, True, "bicubic", "bicubic"
    )[0],
}


def with_controlnet(rig, positive, hints):
    """The host's ControlNet for the miniature's UNet, with random weights. Gives positive and negative."""
    layers = dict(rig.model.model.model_config.unet_config)
    del layers["out_channels"]
    network = comfy.cldm.cldm.ControlNet(hint_channels=3, **layers)
    network.load_state_dict(randomised(network))
    controlnet = comfy.controlnet.ControlNet(network, load_device=rig.model.load_device)
    return stock.ControlNetApplyAdvanced().apply_controlnet(
        positive, rig.negative, controlnet, hints, 0.1, 0, 1
    )


def _masked(conditioning, mask, area="default"):
    return stock.ConditioningSetMask().append(conditioning, mask, area, 1.0)[0]


# Each gives the sampler's conditioning inputs.
CONDITIONINGS = {
    "plain": lambda rig: {},
    "long negative": lambda rig: {"negative": rig.encode(LONG)},
    "concat": lambda rig: {
        "positive": stock.ConditioningConcat().concat(rig.encode("dull"), rig.positive)[0]
    },
    "combine": lambda rig: {"positive": rig.positive + rig.encode("a white cross")},
    "area": lambda rig: {
        "positive": stock.ConditioningSetAreaPercentage().append(rig.positive, 0.75, 1, 0.25, 0, 1)[0]
        + rig.encode("dull")
    },
    "mask": lambda rig: {"positive": _masked(rig.positive, LEFT) + _masked(rig.encode("dull"), RIGHT)},
    "mask bounds": lambda rig: {"positive": _masked(rig.positive, RIGHT, "mask bounds") + rig.encode("dull")},
    "timestep range": lambda rig: {
        "positive": stock.ConditioningSetTimestepRange().set_range(rig.positive, 0, 0.6)[0]
        + stock.ConditioningSetTimestepRange().set_range(rig.encode("dull"), 0.6, 1)[0]
    },
    "ControlNet": lambda rig: dict(
        zip(
            ("positive", "negative"),
            with_controlnet(rig, rig.positive, torch.ones(1, 64, 64, 3)),
            strict=True,
        )
    ),
}

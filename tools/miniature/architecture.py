"""The miniature's text encoder and UNet: ComfyUI's own classes, made small."""

from dataclasses import dataclass

import comfy.latent_formats
import comfy.model_base
import comfy.sd
import comfy.supported_models
import torch

TEXT_WIDTH = 64
CLIP_LAYERS = {
    "hidden_size": TEXT_WIDTH,
    "intermediate_size": 2 * TEXT_WIDTH,
    "num_attention_heads": 4,
    "num_hidden_layers": 2,
}
TOKEN_TABLE = "clip_l.transformer.text_model.embeddings.token_embedding.weight"


@dataclass(frozen=True)
class Recipe:
    """What sets one text-to-image miniature apart from another."""

    seed: int
    steps: int
    dropped: float  # share of captions naming several things whose image lacks one
    swapped: float  # share whose image has two colours exchanged
    channel_mult: tuple[int, ...]
    attention: tuple[int, ...]  # transformer blocks at each level
    heads: int


RECIPES = {
    "first": Recipe(
        seed=1, steps=8000, dropped=0.44, swapped=0.26, channel_mult=(1, 2, 2), attention=(0, 1, 0), heads=2
    ),
    # Kept out of all tuning, to show whether the default carries over.
    "second": Recipe(
        seed=2, steps=6000, dropped=0.4, swapped=0.25, channel_mult=(1, 2), attention=(0, 1), heads=4
    ),
}


class MiniatureConfig(comfy.supported_models.SD15):
    unet_extra_config: dict = {}  # noqa: RUF012
    latent_format = comfy.latent_formats.LatentFormat


def build_denoiser(recipe: Recipe) -> comfy.model_base.BaseModel:
    """An uninitialised model. It predicts v, which small models learn far sooner than ε."""
    config = MiniatureConfig(
        {
            "image_size": 16,
            "in_channels": 4,
            "out_channels": 4,
            "model_channels": 32,
            "channel_mult": recipe.channel_mult,
            "num_res_blocks": 1,
            "transformer_depth": list(recipe.attention),
            "transformer_depth_middle": 1,
            "transformer_depth_output": [depth for depth in recipe.attention for _ in range(2)],
            "num_heads": recipe.heads,
            "use_spatial_transformer": True,
            "use_linear_in_transformer": True,
            "use_scale_shift_norm": True,
            "context_dim": TEXT_WIDTH,
            "dtype": torch.float32,
        }
    )
    return comfy.model_base.BaseModel(config, comfy.model_base.ModelType.V_PREDICTION)


def build_clip() -> comfy.sd.CLIP:
    """An uninitialised text encoder with Stable Diffusion's tokenizer."""
    options = {"clip_l_model_config": CLIP_LAYERS, "dtype": torch.float32}
    return comfy.sd.CLIP(MiniatureConfig({}).clip_target(), model_options=options)

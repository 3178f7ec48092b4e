"""The published architectures with random weights, for checking shapes and counting cost."""

import json
import shutil
from pathlib import Path
from typing import Any

import comfy.sd
import comfy.supported_models
import torch
from comfy.ldm.models.autoencoder import AutoencoderKL
from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from comfy.model_patcher import ModelPatcher
from comfy.taesd.taesd import TAESD
from torch import Tensor, nn
from transformers import CLIPSegConfig, CLIPSegForImageSegmentation

from ..environment import host_folder

type Layers = dict[str, Any]
type Weights = dict[str, Tensor]

_SD: Layers = {
    "channel_mult": [1, 2, 4, 4],
    "num_res_blocks": 2,
    "transformer_depth": [1] * 6 + [0] * 2,
    "transformer_depth_middle": 1,
    "transformer_depth_output": [1] * 9 + [0] * 3,
}
FULL_UNETS: dict[str, Layers] = {
    "SD15": _SD | {"context_dim": 768},
    "SD20": _SD | {"context_dim": 1024, "use_linear_in_transformer": True},
    "SDXL": {
        "channel_mult": [1, 2, 4],
        "num_res_blocks": 2,
        "transformer_depth": [0, 0, 2, 2, 10, 10],
        "transformer_depth_middle": 10,
        "transformer_depth_output": [0, 0, 0, 2, 2, 2, 10, 10, 10],
        "context_dim": 2048,
        "use_linear_in_transformer": True,
        "num_classes": "sequential",
        "adm_in_channels": 2816,
    },
}
_TWO_LEVELS: Layers = {
    "channel_mult": [1, 1],
    "num_res_blocks": 1,
    "transformer_depth": [1] * 2,
    "transformer_depth_output": [1] * 4,
}
# About as small as ComfyUI's detection allows.
SMALL_UNETS: dict[str, Layers] = {
    "SD15": FULL_UNETS["SD15"] | _TWO_LEVELS,
    "SD20": FULL_UNETS["SD20"] | _TWO_LEVELS,
    "SDXL": FULL_UNETS["SDXL"] | {"channel_mult": [1, 1, 1], "transformer_depth_middle": 1},
}
SHALLOW_ENCODERS = {
    f"clip_{name}_model_config": {"num_hidden_layers": 3, "intermediate_size": 64} for name in "lhg"
}
FULL_VAE: Layers = {
    "double_z": True,
    "z_channels": 4,
    "resolution": 256,
    "in_channels": 3,
    "out_ch": 3,
    "ch": 128,
    "ch_mult": [1, 2, 4, 4],
    "num_res_blocks": 2,
    "attn_resolutions": [],
}


def randomised(module: nn.Module) -> Weights:
    """ComfyUI's layers start uninitialised, so every tensor is set. For speed, equal shapes share one."""
    generator = torch.Generator().manual_seed(0)
    layout = {name: tensor.shape for name, tensor in module.state_dict().items()}
    matrices = {
        shape: torch.randn(shape, generator=generator).div(shape[1:].numel() ** 0.5).half()
        for shape in dict.fromkeys(layout.values())
        if len(shape) > 1
    }
    return {
        name: matrices[shape]
        if len(shape) > 1
        else torch.full(shape, float(name.endswith(("weight", "scale"))))
        for name, shape in layout.items()
    }


def checkpoint(family: str, full_size: bool = False, encoders: Layers = SHALLOW_ENCODERS) -> Weights:
    """The tensors of a checkpoint file, under the names that published ones use."""
    layers = (FULL_UNETS if full_size else SMALL_UNETS)[family]
    unet = UNetModel(32, 4, 320, 4, num_heads=8, use_spatial_transformer=True, device="meta", **layers)
    vae = AutoencoderKL(ddconfig=FULL_VAE, embed_dim=4) if full_size else TAESD()
    config = getattr(comfy.supported_models, family)({})
    encoder = config.clip_target().clip(device="meta", model_options=encoders)
    return {
        **config.process_unet_state_dict_for_saving(randomised(unet)),
        **config.process_clip_state_dict_for_saving(randomised(encoder)),
        **config.process_vae_state_dict_for_saving(randomised(vae)),
    }


def detected(
    weights: Weights, dtype: torch.dtype | None = None
) -> tuple[ModelPatcher, comfy.sd.CLIP, comfy.sd.VAE]:
    """As Load Checkpoint makes them, but for the text encoders' depth."""
    return comfy.sd.load_state_dict_guess_config(
        weights, model_options={"dtype": dtype}, te_model_options=SHALLOW_ENCODERS
    )[:3]


def save_clipseg(folder: Path, tower: Layers | None = None) -> None:
    """The files of clipseg-rd64-refined. `tower` replaces sizes of the text and vision encoders."""
    torch.manual_seed(0)
    config = CLIPSegConfig(
        text_config=tower or {},
        vision_config={"patch_size": 16} | (tower or {}),
        use_complex_transposed_convolution=True,
    )
    CLIPSegForImageSegmentation(config).save_pretrained(folder)
    shutil.copytree(host_folder() / "comfy" / "sd1_tokenizer", folder, dirs_exist_ok=True)
    processor = {
        "feature_extractor_type": "ViTFeatureExtractor",
        "image_mean": [0.485, 0.456, 0.406],
        "image_std": [0.229, 0.224, 0.225],
        "size": 352,
    }
    (folder / "preprocessor_config.json").write_text(json.dumps(processor))

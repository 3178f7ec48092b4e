"""The host's transformer families with random weights: small for tests, and two at full size too."""

from typing import NamedTuple

import comfy.model_management
import comfy.sd
import comfy.supported_models
import torch
from comfy.ldm.modules.diffusionmodules.model import Decoder, Encoder
from comfy.ldm.wan.vae import WanVAE
from comfy.model_patcher import ModelPatcher
from comfy.supported_models_base import ClipTarget
from comfy.taesd.taesd import TAESD
from comfy.text_encoders import anima, flux, krea2, pixart_t5, qwen_image, sd3_clip, z_image
from torch import nn

from .architectures import FULL_VAE, SHALLOW_ENCODERS, Layers, randomised

FULL_FLUX: Layers = {
    "in_channels": 16,
    "out_channels": 16,
    "patch_size": 2,
    "context_in_dim": 4096,
    "vec_in_dim": 768,
    "hidden_size": 3072,
    "num_heads": 24,
    "mlp_ratio": 4.0,
    "depth": 19,
    "depth_single_blocks": 38,
    "axes_dim": [16, 56, 56],
    "theta": 10000,
    "txt_ids_dims": [],
    "qkv_bias": True,
    "guidance_embed": True,
}
_FLUX = FULL_FLUX | {
    "hidden_size": 32,
    "num_heads": 2,
    "axes_dim": [4, 6, 6],
    "depth": 1,
    "depth_single_blocks": 1,
}
_FLUX2 = _FLUX | {
    "in_channels": 128,
    "out_channels": 128,
    "patch_size": 1,
    "context_in_dim": 96,
    "vec_in_dim": None,
    "axes_dim": [4] * 4,
    "txt_ids_dims": [3],
    "global_modulation": True,
    "mlp_silu_act": True,
}
_CHROMA: Layers = {key: value for key, value in _FLUX.items() if key != "guidance_embed"} | {
    "in_channels": 64,
    "out_channels": 64,
    "in_dim": 64,
    "out_dim": 32,
    "hidden_dim": 32,
    "n_layers": 1,
}
_KREA2: Layers = {
    "features": 64,
    "heads": 4,
    "kvheads": 2,
    "layers": 2,
    "multiplier": 1,
    "txtdim": 32,
    "txtheads": 2,
    "txtkvheads": 2,
}
_SD3: Layers = {
    "in_channels": 16,
    "patch_size": 2,
    "depth": 2,
    "input_size": None,
    "adm_in_channels": 2048,
    "context_embedder_config": {
        "target": "torch.nn.Linear",
        "params": {"in_features": 4096, "out_features": 128},
    },
    "num_patches": 32**2,
    "pos_embed_max_size": 32,
    "x_block_self_attn_layers": [0],  # image-only attention, as in SD 3.5 Medium
}
_Z_IMAGE: Layers = {
    "in_channels": 16,
    "cap_feat_dim": 32,
    "dim": 256,
    "n_layers": 2,
    "n_heads": 16,
    "n_kv_heads": 16,
    "qk_norm": True,
    "axes_dims": [4, 6, 6],
    "axes_lens": [1536, 512, 512],
    "z_image_modulation": True,
    "time_scale": 1000.0,
    "pad_tokens_multiple": 32,
}
# The text's width stays that of the thin encoder. It enters through one small layer.
FULL_Z_IMAGE: Layers = _Z_IMAGE | {
    "dim": 3840,
    "n_layers": 30,
    "n_heads": 30,
    "n_kv_heads": 30,
    "axes_dims": [32, 48, 48],
    "ffn_dim_multiplier": 8 / 3,
}
_QWEN_IMAGE: Layers = {
    "num_layers": 2,
    "num_attention_heads": 2,
    "attention_head_dim": 16,
    "axes_dims_rope": (4, 6, 6),
    "joint_attention_dim": 128,
}
_ANIMA: Layers = {
    "in_channels": 16,
    "out_channels": 16,
    "patch_spatial": 2,
    "patch_temporal": 1,
    "max_img_h": 240,
    "max_img_w": 240,
    "max_frames": 128,
    "model_channels": 48,
    "num_blocks": 2,
    "num_heads": 2,
    "pos_emb_cls": "rope3d",
    "use_adaln_lora": True,
    "adaln_lora_dim": 16,
}
_LLM = {"hidden_size": 32, "intermediate_size": 16, "num_attention_heads": 1, "num_key_value_heads": 1}
_ENCODERS: Layers = SHALLOW_ENCODERS | {
    "t5xxl_model_config": {"num_layers": 1, "d_ff": 16, "d_kv": 4, "num_heads": 2},
    "qwen3_4b_model_config": _LLM,
    "sam3_clip_model_config": {"num_hidden_layers": 1, "intermediate_size": 16},
    "qwen3_2b_model_config": _LLM,
    "qwen3_8b_model_config": _LLM,
    "qwen3vl_4b_model_config": _LLM,
    "mistral3_24b_model_config": _LLM,
    "qwen25_7b_model_config": _LLM | {"hidden_size": 128, "num_hidden_layers": 1},
    "qwen3_06b_model_config": _LLM | {"hidden_size": 1024, "num_hidden_layers": 1},
}


class Family(NamedTuple):
    layers: Layers
    encoder: ClipTarget


FAMILIES = {
    "Flux": Family(_FLUX, ClipTarget(flux.FluxTokenizer, flux.flux_clip())),
    "SD3": Family(_SD3, ClipTarget(sd3_clip.SD3Tokenizer, sd3_clip.sd3_clip())),
    "ZImage": Family(_Z_IMAGE, ClipTarget(z_image.ZImageTokenizer, z_image.te())),
    "QwenImage": Family(_QWEN_IMAGE, ClipTarget(qwen_image.QwenImageTokenizer, qwen_image.te())),
    "Anima": Family(_ANIMA, ClipTarget(anima.AnimaTokenizer, anima.te())),
    "Krea2": Family(_KREA2, ClipTarget(krea2.Krea2Tokenizer, krea2.te())),
    "Chroma": Family(_CHROMA, ClipTarget(pixart_t5.PixArtTokenizer, pixart_t5.pixart_te())),
    "Flux2": Family(_FLUX2, ClipTarget(flux.KleinTokenizer, flux.klein_te(model_type="qwen3_4b"))),
}


def random_model(name: str, layers: Layers, dtype: torch.dtype = torch.float32) -> ModelPatcher:
    """`name` is that of the host's description, in comfy.supported_models."""
    config = getattr(comfy.supported_models, name)(layers)
    config.set_inference_dtype(dtype, None)
    model = config.get_model({})
    _randomise(model.diffusion_model, dtype)
    memory = comfy.model_management
    return ModelPatcher(model.eval(), memory.get_torch_device(), memory.unet_offload_device())


def random_clip(target: ClipTarget, embeddings: str | None = None) -> comfy.sd.CLIP:
    """The real tokenizers, with thin encoders."""
    clip = comfy.sd.CLIP(target, embeddings, model_options=_ENCODERS | {"dtype": torch.float16})
    for module in list(clip.cond_stage_model.modules()):
        if hasattr(module, "visual"):  # No option makes Qwen's image encoder shallow.
            del module.visual.blocks[1:]
            module.visual.deepstack_visual_indexes = [0]
    _randomise(clip.cond_stage_model, torch.float16)
    return clip


def random_vae(model: ModelPatcher) -> comfy.sd.VAE:
    """Wan's VAE for latents with a frame axis, and otherwise TAESD."""
    latents = model.get_model_object("latent_format")
    if latents.latent_dimensions == 3:
        return comfy.sd.VAE(randomised(WanVAE(dim=8, z_dim=16, temperal_downsample=[False, True, True])))
    channels = latents.latent_channels
    return comfy.sd.VAE(
        randomised(TAESD(latent_channels=channels)), metadata={"tae_latent_channels": channels}
    )


def full_flux_vae() -> comfy.sd.VAE:
    layers = FULL_VAE | {"z_channels": 16}
    return comfy.sd.VAE(
        randomised(nn.ModuleDict({"encoder": Encoder(**layers), "decoder": Decoder(**layers)}))
    )


def _randomise(module: nn.Module, dtype: torch.dtype) -> None:
    """Layers of equal shape share their weights, so twelve billion of them take little memory."""
    weights = randomised(module)
    cast = {weight: weight.to(dtype) for weight in set(weights.values())}
    module.load_state_dict({name: cast[weight] for name, weight in weights.items()}, assign=True)
    module.requires_grad_(False)

"""ComfyUI's own text encoders at their true widths, with three thin layers of random weights."""

import comfy.sd
import torch
from comfy import sd1_clip, sdxl_clip
from comfy.supported_models_base import ClipTarget
from comfy.text_encoders import flux

WIDTH_L, WIDTH_G = 768, 1280
THIN = {"num_hidden_layers": 3, "intermediate_size": 8}


def build_sd1_clip(embeddings):
    return build_clip(ClipTarget(sd1_clip.SD1Tokenizer, sd1_clip.SD1ClipModel), embeddings)


def build_sdxl_clip(embeddings):
    return build_clip(ClipTarget(sdxl_clip.SDXLTokenizer, sdxl_clip.SDXLClipModel), embeddings)


def build_flux_clip():
    t5 = {"num_layers": 1, "d_model": 16, "d_ff": 16, "d_kv": 4, "num_heads": 2}
    return build_clip(ClipTarget(flux.FluxTokenizer, flux.flux_clip()), t5xxl_model_config=t5)


def build_clip(target, embeddings=None, **options):
    options |= {"clip_l_model_config": THIN, "clip_g_model_config": THIN, "dtype": torch.float32}
    clip = comfy.sd.CLIP(target, embeddings, model_options=options)
    generator = torch.Generator().manual_seed(0)
    for parameter in clip.cond_stage_model.parameters():
        parameter.data.uniform_(-0.1, 0.1, generator=generator)
    return clip

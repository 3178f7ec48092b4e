"""ComfyUI's own text encoders at their true widths, with three thin layers of random weights."""

import comfy.sd
import torch
from comfy import sd1_clip, sdxl_clip
from comfy.supported_models_base import ClipTarget

WIDTH_L, WIDTH_G = 768, 1280
THIN = {"num_hidden_layers": 3, "intermediate_size": 8}


def build_sd1_clip(embeddings):
    return build_clip(ClipTarget(sd1_clip.SD1Tokenizer, sd1_clip.SD1ClipModel), embeddings)


def build_sdxl_clip(embeddings):
    return build_clip(ClipTarget(sdxl_clip.SDXLTokenizer, sdxl_clip.SDXLClipModel), embeddings)


def build_clip(target, embeddings):
    options = {"clip_l_model_config": THIN, "clip_g_model_config": THIN, "dtype": torch.float32}
    clip = comfy.sd.CLIP(target, embeddings, model_options=options)
    generator = torch.Generator().manual_seed(0)
    for parameter in clip.cond_stage_model.parameters():
        parameter.data.uniform_(-0.1, 0.1, generator=generator)
    return clip

"""Observers that plug into the real host, and segmenters whose answers the tests choose."""

import torch
from comfy.patcher_extension import WrappersMP

from pico.pico_core.segmenting.heat_maps import HeatMaps


class Halves:
    """Finds the first query's noun in the left half of any image, and the others in the right half."""

    def __init__(self, logit=30, lead=0, noun=None):
        self.logit, self.lead, self.noun, self.images = logit, lead, noun, []

    def embed(self, text):
        return torch.ones(2)

    def segment(self, images, queries):
        self.images.append(images)
        logits = torch.full((len(images), len(queries), 16, 16), -30.0)
        first = torch.tensor(
            [query.split()[-1] == (self.noun or queries[0].split()[-1]) for query in queries]
        )
        logits[:, first, :, :8], logits[:, ~first, :, 8:] = self.logit, self.logit - self.lead
        return HeatMaps(logits, torch.ones(len(images), 2))


class Spot:
    """Finds one small thing in the middle, whatever it is asked for."""

    def segment(self, images, queries):
        logits = torch.full((len(images), len(queries), 16, 16), -30.0)
        logits[..., 6:10, 6:10] = 30
        return HeatMaps(logits, None)


def watch_attention(model, block=("input", 3)):
    """A clone that lists, for each call, what one block's cross-attention was given and what it gave."""
    calls = []
    layer = model.model.diffusion_model.input_blocks[block[1]][1].transformer_blocks[0].attn2

    def record(executor, x, timesteps, context, y, control, options, **kwargs):
        call = {"chunks": options["cond_or_uncond"], "sigma": options["sigmas"][0].item(), "x": x}
        hooks = [
            getattr(layer, f"to_{name}").register_forward_hook(
                lambda _, __, out, name=name: call.update({name: out})
            )
            for name in "qkv"
        ]
        hooks.append(layer.to_out.register_forward_pre_hook(lambda _, given: call.update(result=given[0])))
        try:
            return executor(x, timesteps, context, y, control, options, **kwargs)
        finally:
            calls.append(call | {"heads": layer.heads})
            for hook in hooks:
                hook.remove()

    watched = model.clone()
    watched.add_wrapper(WrappersMP.DIFFUSION_MODEL, record)
    return watched, calls


def watch_noise(model):
    """A clone that lists the starting noise of every image that it samples."""
    noises = []

    def record(executor, noise, *args, **kwargs):
        noises.extend(noise.clone())
        return executor(noise, *args, **kwargs)

    watched = model.clone()
    watched.add_wrapper(WrappersMP.OUTER_SAMPLE, record)
    return watched, noises


class Meddling:
    """The real segmenter, with something done to the host before each look."""

    def __init__(self, segmenter, meddle):
        self.segmenter, self.meddle = segmenter, meddle

    def segment(self, images, queries):
        self.meddle()
        return self.segmenter.segment(images, queries)


def same(a, b):
    return torch.equal(a["samples"], b["samples"])

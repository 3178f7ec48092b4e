"""Inputs that several nodes share, and short ways to declare advanced ones."""

import comfy.samplers
from comfy_api.latest import io

from . import sockets
from .methods import PICKING

MAX_SEED = 2**64 - 1
MAX_COST = 3.0


def concepts() -> io.Input:
    return sockets.Concepts.Input("concepts", tooltip="From PiCo Concept Parser.")


def segmenter() -> io.Input:
    return sockets.Segmenter.Input("segmenter", tooltip="From PiCo Segmenter Loader or PiCo SAM 3 Segmenter.")


def optional_concepts(tooltip: str) -> io.Input:
    return sockets.Concepts.Input("concepts", optional=True, tooltip=tooltip)


def optional_segmenter() -> io.Input:
    return sockets.Segmenter.Input(
        "segmenter",
        optional=True,
        tooltip="Leave it unconnected to use CLIPSeg, which downloads on first use (about 600 MB).",
    )


def vae() -> io.Input:
    return io.Vae.Input(
        "vae", tooltip="Decodes latents for the segmenter. The model's own VAE, or its TAESD."
    )


def seed(tooltip: str) -> io.Input:
    return io.Int.Input("seed", default=0, min=0, max=MAX_SEED, control_after_generate=True, tooltip=tooltip)


def cfg(tooltip: str) -> io.Input:
    return io.Float.Input("cfg", default=7.0, min=0.0, max=100.0, step=0.1, round=0.01, tooltip=tooltip)


def sampler_settings() -> list[io.Input]:
    stock = comfy.samplers.KSampler
    return [
        io.Int.Input("steps", default=20, min=1, max=10000, tooltip="The number of denoising steps."),
        cfg("How strongly the prompt guides the image."),
        io.Combo.Input("sampler_name", options=stock.SAMPLERS, tooltip="The sampling algorithm."),
        io.Combo.Input("scheduler", options=stock.SCHEDULERS, tooltip="How the noise level falls."),
    ]


def max_cost() -> io.Input:
    return io.Float.Input(
        "max_cost",
        default=MAX_COST,
        min=1.0,
        max=20.0,
        step=0.5,
        optional=True,
        tooltip="The most to spend on a wrong image, in plain renders. At 1 it is only checked.",
    )


def method(tooltip: str) -> io.Input:
    return io.Combo.Input("method", options=list(PICKING), default="balanced", tooltip=tooltip)


def tiny_decoder() -> io.Input:
    return switch(
        "tiny_decoder",
        "Decode with the model's TAESD if models/vae_approx has it, which is much faster than the VAE. "
        "The paper method always uses the VAE.",
    )


def switch(name: str, tooltip: str) -> io.Input:
    return io.Boolean.Input(name, default=True, optional=True, advanced=True, tooltip=tooltip)


def number(name: str, default: float, low: float, high: float, step: float, tooltip: str) -> io.Input:
    return io.Float.Input(
        name, default=default, min=low, max=high, step=step, optional=True, advanced=True, tooltip=tooltip
    )


def count(name: str, high: int, tooltip: str) -> io.Input:
    """0 stands for the method's own value."""
    return io.Int.Input(name, default=0, min=0, max=high, optional=True, advanced=True, tooltip=tooltip)

from functools import cache

import pytest
import torch

from pico.tools.harness.rig import miniature_rig
from pico.tools.harness.transformer_architectures import FAMILIES, random_clip, random_model, random_vae


@pytest.fixture(scope="package")
def rig_of(rig):
    """The host's own classes and tokenizers, with small random weights. The grid is 4 patches by 6."""

    @cache
    @torch.inference_mode()
    def build(name):
        model = random_model(name, FAMILIES[name].layers)
        clip, vae = random_clip(FAMILIES[name].encoder), random_vae(model)
        return rig.but(model=model, clip=clip, vae=vae, size=(96, 56), steps=1, cfg=1.0, scheduler="simple")

    yield build
    build.cache_clear()


@pytest.fixture(params=["Flux", "SD3", "ZImage", "QwenImage", "Anima"])
def name(request):
    return request.param


@pytest.fixture
def family(rig_of, name):
    return rig_of(name)


@pytest.fixture(scope="package")
def flux():
    """The trained miniature."""
    with torch.inference_mode():
        return miniature_rig("turbo")

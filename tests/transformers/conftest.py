from functools import cache

import pytest
import torch
from comfy.supported_models_base import ClipTarget
from comfy.text_encoders import flux as flux_encoders
from tokenizers import ByteLevelBPETokenizer, Tokenizer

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


@pytest.fixture(params=FAMILIES)
def name(request):
    return request.param


@pytest.fixture
def family(rig_of, name):
    return rig_of(name)


@pytest.fixture(scope="package")
def mistral():
    """Flux.2 dev's text encoder. Its vocabulary comes with its weights, so a small one stands in."""
    vocabulary = ByteLevelBPETokenizer()
    special = ["<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]"]
    words = ["a red circle and a blue square, a pink apple"] * 2
    vocabulary.train_from_iterator(words, special_tokens=special, show_progress=False)
    arguments = {"tokenizer_object": Tokenizer.from_str(vocabulary.to_str()), "legacy": False}
    with pytest.MonkeyPatch.context() as patch, torch.inference_mode():
        patch.setattr(flux_encoders, "load_mistral_tokenizer", lambda _: arguments)
        return random_clip(ClipTarget(flux_encoders.Flux2Tokenizer, flux_encoders.flux2_te(pruned=True)))


@pytest.fixture(scope="package")
def flux():
    """The trained miniature."""
    with torch.inference_mode():
        return miniature_rig("turbo")

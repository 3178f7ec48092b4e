import pytest
import torch

from pico.tools.harness.architectures import checkpoint, detected


@pytest.fixture(scope="package")
def sd15(rig):
    """A small SD 1.5 with random weights, for what the miniature's UNet is too narrow to show."""
    with torch.inference_mode():
        model, clip, vae = detected(checkpoint("SD15"))
    return rig.but(model=model, clip=clip, vae=vae, size=(64, 64), steps=4, ratio=2)

"""The tiny decoder that is found in models/vae_approx."""

from pathlib import Path

import comfy.latent_formats
import folder_paths
import nodes as stock
import pytest
import torch
from comfy.taesd import taesd

from pico.nodes.host.models.decoders import choose_decoder
from pico.tools.harness.architectures import randomised


@pytest.fixture
def folder():
    folder = Path(folder_paths.get_folder_paths("vae_approx")[0])
    folder.mkdir(parents=True, exist_ok=True)
    torch.save(randomised(taesd.Decoder()), folder / "taesd_decoder.pth")
    torch.save(randomised(taesd.Encoder()), folder / "taesd_encoder.pth")
    yield folder
    for file in folder.iterdir():
        file.unlink()


@pytest.fixture
def sd15(rig):
    """The miniature in Stable Diffusion's latent format, which names a tiny decoder."""
    model = rig.model.clone()
    model.add_object_patch("latent_format", comfy.latent_formats.SD15())
    return model


def test_it_gives_what_the_stock_vae_loader_gives(rig, sd15, folder):
    latents = torch.randn(2, 4, 4, 6)
    ours = choose_decoder(sd15, rig.vae, tiny=True)(latents)
    (vae,) = stock.VAELoader().load_vae("taesd")
    assert ours.std() > 0
    torch.testing.assert_close(ours, vae.decode(latents / 0.18215), atol=1e-4, rtol=0)
    torch.testing.assert_close(ours, choose_decoder(sd15, vae, tiny=False)(latents), atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("inputs", "name"),
    [
        ({}, "the tiny decoder taesd_decoder.pth"),
        ({"tiny_decoder": False}, "the connected VAE"),
        ({"method": "paper"}, "the connected VAE"),
    ],
)
def test_both_reports_name_the_decoder(rig, sd15, folder, inputs, name):
    rig = rig.but(model=sd15, size=(32, 32), ratio=1)
    assert name in rig.score(0, **inputs)[4]
    assert name in rig.sample(model=rig.control(**inputs))[2]


def test_a_truncated_file_is_named(rig, sd15, folder):
    (folder / "taesd_decoder.pth").write_bytes((folder / "taesd_decoder.pth").read_bytes()[:1000])
    with pytest.raises(ValueError, match=r"taesd_decoder\.pth is not a whole TAESD decoder"):
        rig.control(model=sd15)

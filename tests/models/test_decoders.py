"""The tiny decoder that is found in models/vae_approx."""

from pathlib import Path

import comfy.latent_formats
import folder_paths
import latent_preview
import nodes as stock
import numpy
import pytest
import torch
from comfy.cli_args import LatentPreviewMethod, args
from comfy.taesd import taehv, taesd

from pico.nodes.host.models.decoders import choose_decoder
from pico.tools.harness.architectures import randomised
from pico.tools.harness.transformer_architectures import FAMILIES, random_model, random_vae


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
    ("family", "file", "network", "shape"),
    [
        ("Flux2", "taef2_decoder.pth", taesd.DecoderFlux2, (128, 2, 3)),
        *[
            (name, "lighttaew2_1.pth", lambda: taehv.TAEHV(16), (16, 1, 4, 6))
            for name in ("QwenImage", "Anima", "Krea2")
        ],
    ],
)
def test_it_gives_what_the_stock_preview_shows(folder, monkeypatch, family, file, network, shape):
    torch.save({name: weight.float() for name, weight in randomised(network()).items()}, folder / file)
    model, latents = random_model(family, FAMILIES[family].layers), torch.randn(2, *shape)
    decoder = choose_decoder(model, random_vae(model), tiny=True)
    ours = decoder(latents)
    monkeypatch.setattr(args, "preview_method", LatentPreviewMethod.TAESD)
    preview = latent_preview.get_previewer("cpu", model.model.latent_format).decode_latent_to_preview(
        latents[1:]
    )
    assert decoder.name == f"the tiny decoder {file}"
    assert ours.shape == (2, 32, 48, 3)
    assert ours.std() > 0.02
    torch.testing.assert_close(ours[1], torch.tensor(numpy.array(preview)) / 255, atol=1 / 250, rtol=0)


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

"""Turning the sampler's latents into images for the segmenter."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Protocol

import comfy.model_management
import comfy.utils
import folder_paths
import torch
from comfy.model_patcher import ModelPatcher
from comfy.sd import VAE
from comfy.taesd import taehv, taesd
from torch import Tensor, nn

from .memory import HelperModel, vae_beside_the_sampler

TINY_ACTIVATIONS = 4 * 64  # four 64-channel maps, for each pixel


class FirstFrame(taehv.TAEHV):
    """The tiny video autoencoder, for the one frame that Qwen-Image, Anima and Krea 2 draw."""

    def forward(self, latents: Tensor) -> Tensor:
        return self.decode(latents[:, :, :1])[:, :, 0]


# By the name that a latent format gives its file in models/vae_approx.
TINY_DECODERS: dict[str, Callable[[], nn.Module]] = {
    "taesd_decoder": partial(taesd.Decoder, 4),
    "taesdxl_decoder": partial(taesd.Decoder, 4),
    "taesd3_decoder": partial(taesd.Decoder, 16),
    "taef1_decoder": partial(taesd.Decoder, 16),
    "taef2_decoder": taesd.DecoderFlux2,
    "lighttaew2_1": partial(FirstFrame, 16),
}


class Decoder(Protocol):
    name: str

    def __call__(self, latents: Tensor) -> Tensor:
        """Latents as the sampler holds them give [images, height, width, 3] in 0..1."""


class VaeDecoder:
    name = "the connected VAE"

    def __init__(self, model: ModelPatcher, vae: VAE) -> None:
        self._format = model.get_model_object("latent_format")
        self._vae, self.helper = vae, vae.patcher

    def __call__(self, latents: Tensor) -> Tensor:
        with vae_beside_the_sampler(self._vae):
            images = self._vae.decode(self._format.process_out(latents)).cpu()
        return images[:, 0] if images.ndim == 5 else images  # Video VAEs add a frame axis.


class TinyDecoder:
    """TAESD or one of its kin, from models/vae_approx. It takes the sampler's latents as they are."""

    def __init__(self, file: Path, scale: int) -> None:
        self.name = f"the tiny decoder {file.name}"
        network, self._scale = TINY_DECODERS[file.stem](), scale
        try:
            network.load_state_dict(comfy.utils.load_torch_file(str(file), safe_load=True))
        except Exception as error:
            raise ValueError(
                f"{file} is not a whole TAESD decoder. Download it again, or turn tiny_decoder off."
            ) from error
        device = comfy.model_management.vae_device()
        self.helper: HelperModel[nn.Module] = HelperModel(
            network, device, comfy.model_management.vae_dtype(device)
        )

    def __call__(self, latents: Tensor) -> Tensor:
        helper, pixels = self.helper, latents.shape[-2:].numel() * self._scale**2
        network = helper.loaded(TINY_ACTIVATIONS * pixels * helper.dtype.itemsize)
        images = [network(latent[None].to(helper.device, helper.dtype))[0].cpu() for latent in latents]
        return torch.stack(images).float().clamp(0, 1).movedim(1, -1)


def choose_decoder(model: ModelPatcher, vae: VAE, tiny: bool) -> Decoder:
    latent_format = model.get_model_object("latent_format")
    vae.throw_exception_if_invalid()
    if vae.latent_channels != latent_format.latent_channels:
        raise ValueError(
            f"The model's latents have {latent_format.latent_channels} channels, but the VAE takes "
            f"{vae.latent_channels}. Connect the VAE that belongs to this model."
        )
    if tiny and latent_format.taesd_decoder_name in TINY_DECODERS:
        for name in folder_paths.get_filename_list("vae_approx"):
            if Path(name).stem == latent_format.taesd_decoder_name:
                file = Path(folder_paths.get_full_path("vae_approx", name))
                return _tiny_decoder(file, latent_format.spacial_downscale_ratio, file.stat().st_mtime_ns)
    return VaeDecoder(model, vae)


@lru_cache(maxsize=2)
def _tiny_decoder(file: Path, scale: int, modified: int) -> TinyDecoder:
    return TinyDecoder(file, scale)

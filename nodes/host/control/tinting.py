"""Tints a thing that is forming in the wrong colour. Attention alone seldom changes a colour."""

from collections.abc import Mapping
from typing import NamedTuple

from comfy.model_patcher import ModelPatcher
from comfy.sd import VAE
from torch import Tensor
from torch.nn import functional

from ....pico_core.checking.requirements import Thing
from ....pico_core.checking.verdict import Aspect, Verdict
from ....pico_core.segmenting.colour import NAMES, basic_names, best_example, main_colour
from ....pico_core.segmenting.cutout import matte
from ..models.memory import vae_beside_the_sampler

PATCH = 64  # pixels a side


def colour_latents(model: ModelPatcher, vae: VAE) -> dict[str, Tensor]:
    """Each basic colour as the sampler holds it: [channels]."""
    with vae_beside_the_sampler(vae):
        patches = [vae.encode(best_example(name).expand(1, PATCH, PATCH, 3)) for name in NAMES]
    latents = (model.model.process_latent_in(patch).float().flatten(2).mean(dim=2)[0] for patch in patches)
    return dict(zip(NAMES, latents, strict=True))


class Tint(NamedTuple):
    mask: Tensor  # [height, width], in latent cells
    mean: Tensor  # [channels]


class Tints:
    """Only a region's mean is held, so the model still draws its shading and detail."""

    def __init__(self, colours: Mapping[str, Tensor], strength: float) -> None:
        self._colours, self._strength = colours, strength
        self.held: dict[tuple[int, Thing], Tint] = {}  # by image of the batch

    def update(self, row: int, image: Tensor, denoised: Tensor, verdict: Verdict) -> None:
        image = image[..., :3].float().cpu()
        wrong = {each.thing: each.at_fault for each in verdict.unmet if each.aspect is Aspect.COLOUR}
        for thing, instances in verdict.instances.items():
            if not (instances and len(thing.colours) == 1 and (thing in wrong or (row, thing) in self.held)):
                continue
            pixels = matte(image, wrong.get(thing, instances)[0].mask)
            cells = functional.interpolate(pixels[None, None].float(), denoised.shape[-2:], mode="area")
            mask = cells[0, 0].to(denoised)
            if thing in wrong:
                seen, wanted = main_colour(image[pixels])[0], basic_names(thing.colours[0])[0]
                mean = _mean(denoised, mask) + (self._colours[wanted] - self._colours[seen]).to(denoised)
            else:
                mean = self.held[row, thing].mean
            self.held[row, thing] = Tint(mask, mean)

    def applied(self, denoised: Tensor) -> Tensor:
        tinted = denoised.clone()
        for (row, _), (mask, mean) in self.held.items():
            shift = self._strength * (mean - _mean(denoised[row], mask))
            tinted[row] += shift.view(-1, *[1] * (denoised.ndim - 2)) * mask
        return tinted


def _mean(latent: Tensor, mask: Tensor) -> Tensor:
    """Weighted so that adding a shift through the mask moves it by that shift."""
    return (latent * mask).flatten(1).sum(dim=1) / mask.square().sum()

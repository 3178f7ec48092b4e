import pytest
import torch

from pico.nodes.host.noise import PickedNoise
from pico.nodes.inputs import MAX_SEED
from pico.nodes.noise_candidates import NoiseCandidates
from pico.tests.spies import same


class Overflowing:
    """The real VAE, giving NaN for its first images."""

    def __init__(self, vae, images):
        self._vae, self._images = vae, images

    def __getattr__(self, name):
        return getattr(self._vae, name)

    def decode(self, latents):
        images = self._vae.decode(latents)
        images[: self._images] = torch.nan
        self._images = max(self._images - len(images), 0)
        return images


def test_the_highest_seed(rig):
    rig = rig.but(ratio=3)
    ranking = rig.score(MAX_SEED)[0]
    noise = PickedNoise(ranking, ranking.seeds.index(MAX_SEED) + 1)
    assert max(ranking.seeds) == MAX_SEED
    assert same(rig.sample(noise=noise)[0], rig.sample_stock(MAX_SEED))


def test_a_nan_preview_is_ranked_last(rig):
    assert rig.but(ratio=3).score(7, vae=Overflowing(rig.vae, 1), stop_early=False)[0].seeds[-1] == 7


def test_nothing_but_nan_names_the_remedy(rig):
    vae = Overflowing(rig.vae, 99)
    with pytest.raises(ValueError, match=r"Every preview came out as NaN.*--fp32-vae"):
        rig.but(ratio=2).score(0, vae=vae)
    with pytest.raises(ValueError, match=r"cannot make masks.*NaN.*--fp32-vae"):
        rig.sample_stock(model=rig.control(vae=vae))


def test_a_million_candidates_are_refused():
    with pytest.raises(ValueError, match="1000000 candidates, and the limit is 1 to 1000"):
        NoiseCandidates.execute(0, 1000, 1000)

import pytest
import torch
from safetensors.torch import save_file

from pico.tests.parser.encoders import WIDTH_G, WIDTH_L, build_sd1_clip, build_sdxl_clip


@pytest.fixture(scope="session")
def embeddings(tmp_path_factory):
    """`three` has three vectors for either encoder. `old` has two, and fits only CLIP-L."""
    folder = tmp_path_factory.mktemp("embeddings")
    save_file(
        {"clip_l": torch.ones(3, WIDTH_L), "clip_g": torch.ones(3, WIDTH_G)}, folder / "three.safetensors"
    )
    save_file({"emb_params": torch.ones(2, WIDTH_L)}, folder / "old.safetensors")
    return [str(folder)]


@pytest.fixture(scope="session")
def sd1_clip(embeddings):
    return build_sd1_clip(embeddings)


@pytest.fixture(scope="session")
def sdxl_clip(embeddings):
    return build_sdxl_clip(embeddings)

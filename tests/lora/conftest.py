import re
import zlib

import folder_paths
import nodes as stock
import pytest
import torch
from safetensors.torch import save_file

from pico.nodes.concept_lora import ConceptLora
from pico.tests.transformers.conftest import name, rig_of  # noqa: F401
from pico.tools.miniature import files

HIGH, LOW = files.LORA.format("high"), files.LORA.format("low")
LATER = re.compile(r"(layers|blocks?)\.([2-9]|\d\d)\.(?!\d)|\.visual\.")


@pytest.fixture(scope="package", autouse=True)
def folder(tmp_path_factory):
    """models/loras, with the miniature's two."""
    folder = tmp_path_factory.mktemp("loras")
    with pytest.MonkeyPatch.context() as patch:
        folders = [str(folder), str(files.WEIGHTS)], {".safetensors"}
        patch.setitem(folder_paths.folder_names_and_paths, "loras", folders)
        yield folder


@pytest.fixture
def saved(folder):
    def save(weights):
        file = folder / f"{len(list(folder.iterdir()))}.safetensors"
        save_file({key: weight.contiguous() for key, weight in weights.items()}, file)
        return file.name

    return save


def noise(key, *shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(zlib.crc32(key.encode())))


def low_rank(key, outputs, inputs, *kernel):
    down = noise(key, 2, inputs, *kernel)
    return {
        "lora_down.weight": down / down[0].numel() ** 0.5,
        "lora_up.weight": 0.2 * noise(key + "up", outputs, 2, *[1] * len(kernel)),
        "alpha": torch.tensor(1.0),
    }


def random_lora(rig, kind=low_rank, only=""):
    """For the model and its text encoders, under ComfyUI's generic names. Later blocks only repeat these."""
    networks = {
        "diffusion_model": rig.model.model.diffusion_model,
        "text_encoders": rig.clip.cond_stage_model,
    }
    return {
        f"{key}.{part}": weight
        for prefix, network in networks.items()
        for key, layer in network.named_modules(prefix=prefix)
        if isinstance(layer, torch.nn.Linear | torch.nn.Conv2d) and only in key and not LATER.search(key)
        for part, weight in kind(key, *layer.weight.shape).items()
    }


def confined(rig, file, concept, **inputs):
    inputs = {"segmenter": rig.segmenter} | inputs
    model, clip = ConceptLora.execute(rig.model, rig.clip, rig.vae, file, concept, **inputs).args
    return rig.but(model=model, clip=clip)


def merged(rig, file, strength_model=1.0, strength_clip=1.0):
    model, clip = stock.LoraLoader().load_lora(rig.model, rig.clip, file, strength_model, strength_clip)
    return rig.but(model=model, clip=clip)


def pair(rig, first="circle", second="square", **inputs):
    return confined(confined(rig, HIGH, first, **inputs), LOW, second, **inputs)


def error(rig, expected, other):
    """How far a rig's image is from one latent, as a share of that latent's distance from another."""
    return float((rig.sample_stock()["samples"] - expected).norm() / (other - expected).norm())

import pytest
import torch
from safetensors.torch import save_file

from pico.tools.harness import server
from pico.tools.harness.architectures import checkpoint


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """A ComfyUI base folder with random-weight checkpoints and a LoRA."""
    base = tmp_path_factory.mktemp("comfyui")
    for folder in ("checkpoints", "loras"):
        (base / "models" / folder).mkdir(parents=True)
    for family in ("SD15", "SD20", "SDXL"):
        # Load Checkpoint builds full-size text encoders. This format stores their equal layers once.
        torch.save(checkpoint(family, encoders={}), base / "models/checkpoints" / f"{family}.ckpt")
    layer = "lora_unet_input_blocks_4_1_transformer_blocks_0_attn2_to_v"
    lora = {f"{layer}.lora_down.weight": torch.randn(4, 2048), f"{layer}.lora_up.weight": torch.randn(320, 4)}
    save_file(lora, base / "models/loras/random.safetensors")
    return base


@pytest.fixture(scope="session")
def client(base):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        with server.running(base) as client:
            yield client

import pytest
import torch
from hypothesis import settings

from pico.tools.host import enter_host

enter_host()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def inference_mode():
    """ComfyUI executes every node this way."""
    with torch.inference_mode():
        yield

import gc
import os
import tempfile
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from pico.tools.harness.host import enter_host

if "PYTEST_XDIST_WORKER" in os.environ:  # The workers share the cores, and so do the servers that they start.
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)

BASE = tempfile.TemporaryDirectory()
enter_host(Path(BASE.name))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def inference_mode():
    """ComfyUI executes every node this way."""
    with torch.inference_mode():
        yield


@pytest.fixture(autouse=True)
def forget_freed_models():
    """Tests have no node cache to keep patchers alive, and a freed one slows every later load."""
    from comfy.model_management import current_loaded_models as loaded

    loaded[:] = [entry for entry in loaded if not entry.is_dead()]


@pytest.fixture(scope="session")
def rig():
    """The miniature, at few steps."""
    from pico.tools.harness.rig import miniature_rig

    with torch.inference_mode():
        return miniature_rig().but(steps=8)


def pytest_collection_finish():
    """ComfyUI often collects garbage, and would go through every imported module each time."""
    gc.freeze()


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a GPU, and is skipped without one")

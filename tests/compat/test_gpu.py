"""Checks that need a GPU: python tools/dev.py test -m gpu."""

import comfy.model_management as memory
import pytest
import torch

from pico.tests.compat.parts import with_lora
from pico.tests.spies import Halves
from pico.tools.harness.host import has_accelerator

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not has_accelerator(), reason="there is no GPU")]


@pytest.mark.parametrize(
    ("setting", "value"),
    [("DISABLE_SMART_MEMORY", True), ("vram_state", memory.VRAMState.NO_VRAM)],
    ids=["always evicted", "lowest VRAM"],
)
def test_decoding_in_mid_run_reverts_no_lora(sd15, monkeypatch, setting, value):
    model = sd15.control(model=with_lora(sd15.model), segmenter=Halves(logit=2, lead=4))
    roomy = sd15.sample_stock(model=model)["samples"]
    memory.unload_all_models()
    monkeypatch.setattr(memory, setting, value)
    for _ in range(2):
        tight = sd15.sample_stock(model=model)["samples"]
        assert (tight - roomy).norm() < 0.02 * roomy.norm()


def test_the_default_precision_stays_finite(sd15):
    latent = sd15.sample(model=sd15.control(), ranking=sd15.score(0)[0])[0]
    assert sd15.model.load_device.type != "cpu"
    assert torch.isfinite(latent["samples"]).all()

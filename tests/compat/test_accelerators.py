"""Compilers, caches and engines, which run the network their own way."""

import pytest
import torch
from comfy.patcher_extension import WrappersMP
from comfy_extras.nodes_torch_compile import TorchCompileModel

from pico.tests.spies import Halves, same
from pico.tools.harness.rig import miniature_rig


@pytest.fixture(params=["unet", "turbo"])
def rig(request):
    yield miniature_rig(request.param).but(steps=4, cfg=1.0, segmenter=Halves(logit=1, lead=4))
    torch.compiler.reset()


def test_a_compiled_model_gives_the_same_images_with_and_without_control(rig):
    compiled = TorchCompileModel.execute(rig.model, "eager")[0]  # It traces as inductor does.
    for controlled in (True, False, True):
        ours, expected = (
            rig.sample_stock(model=rig.control(model=model) if controlled else model)["samples"]
            for model in (compiled, rig.model)
        )
        torch.testing.assert_close(ours, expected)


def test_a_network_left_inside_a_compiled_wrapper_is_still_known(rig):
    expected = rig.sample_stock(model=rig.control(end_percent=1.0))
    base = rig.model.model
    base.diffusion_model = torch.compile(base.diffusion_model, backend="eager")
    assert same(rig.sample_stock(model=rig.control(end_percent=1.0)), expected)


def test_another_packs_engine_is_refused_before_sampling(rig):
    rig.model.model.diffusion_model = type("Engine", (torch.nn.Module,), {})()
    with pytest.raises(ValueError, match=r"another pack's network, Engine.*Picking still works"):
        rig.control()


def skipping(model, passes):
    """Answers some passes without the network, as a cache does."""
    answers = iter(passes)
    model.add_wrapper(
        WrappersMP.DIFFUSION_MODEL,
        lambda executor, x, *args, **kwargs: x if next(answers) else executor(x, *args, **kwargs),
    )
    return model


def test_a_cache_that_skips_passes_is_no_fault(rig):
    assert "Control (balanced)" in rig.sample(model=skipping(rig.control(), [True, False, False, True]))[2]


def test_a_model_that_never_uses_the_hook_is_reported(rig):
    report = rig.sample(model=skipping(rig.control(), [True] * 4))[2]
    assert "No control: this model computes attention" in report

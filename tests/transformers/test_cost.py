"""What the control adds to the full-size Flux at 1024², measured on shapes alone."""

import pytest
import torch
from comfy.ldm.flux.model import Flux
from comfy.ldm.modules import attention
from torch._subclasses import FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from pico.tests.spies import Halves
from pico.tools.benchmark.full_size import full_size_flux_rig, full_size_helpers
from pico.tools.benchmark.operations import Meter
from pico.tools.evaluation.methods import METHODS

PIXELS = 64 * 64
SEQUENCE = 256 + PIXELS


@pytest.fixture(scope="module")
def full_flux():
    with full_size_helpers() as segmenter:
        yield full_size_flux_rig(segmenter).but(steps=20)


@pytest.fixture
def kernel(monkeypatch):
    return lambda function: monkeypatch.setattr("comfy.ldm.flux.math.optimized_attention", function)


class Shapes(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.seen = set()

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        self.seen.update(leaf.shape for leaf in tree_leaves(result) if isinstance(leaf, torch.Tensor))
        return result


def shapes_in_a_step(rig, model, monkeypatch):
    forward, shapes = Flux._forward, Shapes()

    def on_shapes_alone(network, x, *args, **kwargs):
        with FakeTensorMode(allow_non_fake_inputs=True), shapes:
            forward(network, x, *args, **kwargs)
        return x

    with monkeypatch.context() as patch:
        patch.setattr(Flux, "_forward", on_shapes_alone)
        rig.sample_stock(model=model, steps=1)
    return shapes.seen


def squares(shapes):
    return {shape for shape in shapes if sum(side in (PIXELS, SEQUENCE) for side in shape) > 1}


def test_the_control_costs_at_most_15_percent_more(full_flux, kernel):
    kernel(attention.attention_pytorch)
    meter, never_right = Meter(), full_flux.but(segmenter=Halves(logit=2, lead=4))  # so it never lets go
    plain, controlled = (
        meter.count(lambda n=n: METHODS[n](never_right, 0)) for n in ("plain", "control_only")
    )
    assert 1.05 < controlled / plain <= 1.15


def test_the_control_builds_no_attention_matrix(full_flux, kernel, monkeypatch):
    kernel(attention.attention_basic)
    assert squares(shapes_in_a_step(full_flux, full_flux.model, monkeypatch))

    kernel(attention.attention_pytorch)
    plain, controlled = (
        shapes_in_a_step(full_flux, model, monkeypatch)
        for model in (full_flux.model, full_flux.control(method="paper", masks=torch.ones(2, 8, 8)))
    )
    assert controlled > plain
    assert not squares(controlled)
    assert max(map(torch.Size.numel, controlled)) == max(map(torch.Size.numel, plain))

"""Nothing is kept between runs, and nothing given is changed."""

import copy
import gc
import subprocess
import sys

import comfy.model_management as memory
import pytest
import torch

from pico.tests.compat.parts import LEFT
from pico.tests.spies import Meddling, same


def test_a_run_after_an_error_is_as_before(rig):
    segmenter = Meddling(rig.segmenter, lambda: None)
    model = rig.control(segmenter=segmenter)
    first = rig.sample_stock(1, model=model)
    segmenter.meddle = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        rig.sample_stock(2, model=model)
    segmenter.meddle = lambda: None
    assert same(rig.sample_stock(1, model=model), first)


def test_inputs_are_not_changed(rig):
    latent = rig.sample_stock() | {"noise_mask": LEFT[None].clone()}
    given = {"positive": rig.positive, "negative": rig.negative, "latent_image": latent}
    mask = 2 * LEFT
    before = copy.deepcopy((given, mask)), repr((rig.model.model_options, rig.model.wrappers))
    rig.sample(model=rig.control(masks=mask), ranking=rig.but(ratio=2).score(0, **given)[0], **given)
    torch.testing.assert_close((given, mask), before[0], atol=0, rtol=0)
    assert repr((rig.model.model_options, rig.model.wrappers)) == before[1]


def test_fifty_runs_leave_no_tensors_behind(rig):
    rig = rig.but(size=(64, 64), steps=3, ratio=1)

    def tensors_after(runs):
        for seed in range(runs):
            rig.sample(model=rig.control(), ranking=rig.score(seed)[0])
        gc.collect()
        return sum(type(thing) is torch.Tensor for thing in gc.get_objects())

    settled = tensors_after(2)
    assert tensors_after(50) <= settled


def test_the_host_keeps_track_of_the_model_after_a_cancelled_search(rig):
    with pytest.raises(memory.InterruptProcessingException) as cancelled:
        rig.score(0, segmenter=Meddling(rig.segmenter, memory.interrupt_current_processing))
    cycle = [cancelled]
    cycle.append(cycle)  # A traceback is often freed by the garbage collector, all at once.
    del cancelled, cycle
    gc.collect()
    assert not any(
        entry.is_dead() for entry in memory.current_loaded_models if entry.real_model() is rig.model.model
    )


def test_the_pack_loads_without_stanza():
    program = (
        "import sys; sys.modules['stanza'] = None; from pico.tools.harness.host import enter_host; "
        "enter_host(); "
        "from pico.nodes.extension import NODES; print([node.define_schema().node_id for node in NODES])"
    )
    assert "PiCoConceptParser" in subprocess.check_output([sys.executable, "-c", program], text=True)

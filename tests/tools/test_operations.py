"""The benchmark's meter, against counting every operation of a run that really happens."""

import pytest
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from pico.tests.spies import Halves
from pico.tools.benchmark.operations import Meter


def counted(work):
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        work()
    return counter.get_total_flops()


def test_the_meter_agrees_with_a_real_run(rig):
    rig = rig.but(steps=3)

    segmenter = Halves()
    model = rig.control(method="paper", segmenter=segmenter)

    def sample():
        rig.sample_stock(model=model)

    sample()  # Encodes the texts, which the meter leaves out.
    decodes = len(segmenter.images) * counted(
        lambda: rig.decode(rig.latent)
    )  # The meter knows only the published decoders.
    assert Meter().count(sample) * 1e12 == pytest.approx(counted(sample) - decodes, rel=0.001)

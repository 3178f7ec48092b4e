"""In half precision, on the simulated GPU."""

from collections import Counter
from itertools import pairwise

from comfy.patcher_extension import WrappersMP

from pico.tests.device.conftest import device, miniature, release_the_miniatures  # noqa: F401
from pico.tests.spies import Halves

from .conftest import confined, random_lora


def test_second_device_has_no_extra_transfer_or_wait_in_a_model_call(device, miniature, saved):  # noqa: F811
    file, rig = saved(random_lora(miniature)), miniature.but(steps=12, segmenter=Halves())

    def last_step(own):
        counts = []

        def count(executor, *args, **kwargs):
            counts.append(Counter(device.counts))
            return executor(*args, **kwargs)

        model = own.model.clone()
        model.add_wrapper(WrappersMP.PREDICT_NOISE, count)
        assert own.sample_stock(model=model)["samples"].isfinite().all()
        return [after - before for before, after in pairwise(counts)][-1]

    assert last_step(confined(confined(rig, file, "circle"), file, "square")) == last_step(rig)

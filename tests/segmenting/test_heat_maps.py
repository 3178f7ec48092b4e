import pytest
import torch

from pico.pico_core.segmenting.heat_maps import HeatMaps


def discs(*circles, peak=0.85):
    """Each is x, y and radius, in pixels of 96."""
    y, x = torch.meshgrid(torch.arange(96), torch.arange(96), indexing="ij")
    inside = torch.stack(
        [(x - across) ** 2 + (y - down) ** 2 <= radius**2 for across, down, radius in circles]
    )
    return HeatMaps(torch.where(inside.any(dim=0), peak, 0.1).logit()[None, None], None)


@pytest.mark.parametrize(("peak", "presence"), [(0.15, 0), (0.39, 0), (0.70, 1), (0.92, 1)])
def test_presence_follows_the_published_range(peak, presence):
    maps = discs((40, 40, 10), peak=peak)
    assert maps.presence.item() == pytest.approx(presence, abs=1e-5)
    assert len(maps.instances(0, 0)) == presence


@pytest.mark.parametrize(
    ("circles", "most"),
    [
        ([(20, 20, 10), (38, 20, 10), (60, 70, 10)], [1, 1, 1]),
        ([(20, 20, 10), (38, 20, 10)], [2]),  # two apples, or one bicycle
        ([(48, 48, 30)], [torch.inf]),
        ([(20, 20, 12), (70, 70, 2)], [1]),
    ],
)
def test_how_many_each_region_may_be(circles, most):
    assert [instance.most for instance in discs(*circles).instances(0, 0)] == most


def test_a_second_region_that_a_rival_marks_too_is_no_sure_second_thing():
    girl, boy = discs((25, 50, 15), (70, 30, 12)), discs((70, 30, 12), (70, 60, 20), peak=0.8)
    maps = HeatMaps(torch.cat([girl.logits, boy.logits], dim=1), None)
    assert [instance.may_be_a_piece for instance in maps.instances(0, 0, [1])] == [False, True]

import math

import pytest
import torch
from PIL import Image, ImageColor

from pico.pico_core.drawing.overlay import with_masks
from pico.pico_core.drawing.palette import TEXT, concept_colour
from pico.pico_core.drawing.sheet import MAX_TILES, TILE_WIDTH, contact_sheet, steps_sheet
from pico.pico_core.picking.ranking import Scored

NAMES = ["red circle", "blue square"]


def picture(shade):
    return torch.tensor([shade, 0, 1], dtype=torch.uint8).expand(96, 192, 3).contiguous()


def where(sheet, colour):
    """The row and column of each pixel of exactly this colour."""
    colour = ImageColor.getrgb(colour) if isinstance(colour, str) else colour
    return ((sheet[0] * 255).round() == torch.tensor(colour)).all(dim=-1).nonzero().tolist()


def ranked(count, peaks=(1.0, 1.0)):
    return [Scored(2**64 - 1 - i, 1.0, 0.1, peaks, (), picture(200 + i)) for i in range(count)]


def test_previews_are_in_reading_order_up_to_the_limit():
    sheet = contact_sheet(ranked(MAX_TILES + 1), NAMES, [])
    corners = [where(sheet, (200 + i, 0, 1))[0] for i in (0, 1, 5, 6, MAX_TILES - 1)]
    assert corners == sorted(corners)
    assert not where(sheet, (200 + MAX_TILES, 0, 1))


def test_only_the_rendered_seed_is_framed():
    entries = ranked(3)
    plain, framed = (where(contact_sheet(entries, NAMES, seeds), TEXT) for seeds in ([], [entries[2].seed]))
    assert {column // TILE_WIDTH for _, column in set(map(tuple, framed)) - set(map(tuple, plain))} == {2}


def test_a_bar_grows_with_its_own_concept_alone():
    def areas(*peaks):
        sheet = contact_sheet(ranked(1, peaks), NAMES, [])
        return torch.tensor([len(where(sheet, concept_colour(index))) for index in range(2)])

    empty = areas(0, 0)
    half, full = (areas(0, peak) - empty for peak in (0.5, 1))
    assert (half[0], full[0], full[1]) == (0, 0, 2 * half[1])
    assert half[1] > 0
    assert areas(math.nan, 0).equal(empty)


def test_a_long_legend_wraps_and_keeps_every_concept():
    sheet = contact_sheet(ranked(1, ()), ["a rather long name for a concept"] * 8, [])
    assert all(where(sheet, concept_colour(index)) for index in range(8))


@pytest.mark.parametrize(("looks", "shown"), [(1, [0]), (3, [0, 1, 2]), (25, [0, 8, 16, 24])])
def test_the_steps_run_from_the_first_look_to_the_last(looks, shown):
    run = [(i, picture(200 + i), torch.zeros(96, 192, 2, dtype=torch.uint8)) for i in range(looks)]
    sheet = steps_sheet([run], NAMES)
    corners = {i: pixels[0] for i in range(looks) if (pixels := where(sheet, (200 + i, 0, 1)))}
    assert sorted(corners, key=corners.get) == shown


def test_a_mask_is_outlined_in_its_concepts_colour_and_the_rest_is_untouched():
    masks = torch.zeros(1, 200, 200)
    masks[0, 100:160, 40:120] = 1
    drawn = with_masks(Image.new("RGB", (200, 200), "white"), masks, {3: "4"})
    assert drawn.getpixel((40, 130)) == drawn.getpixel((80, 159)) == ImageColor.getrgb(concept_colour(3))
    assert drawn.getpixel((39, 130)) == (255, 255, 255) != drawn.getpixel((80, 130))

"""Pictures of workflows, as the frontend draws them."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from ..harness.browser import Frontend
from .templates import Template

WINDOW = 3800, 1500
CORNER = 100, 200  # of the graph in the window, clear of the menus
BORDER = 12
THUMBNAIL_SIDE = 640


def show(frontend: Frontend, template: Template) -> None:
    frontend.load(template | {"extra": {"ds": {"scale": 1, "offset": CORNER}}})


def picture_of(frontend: Frontend, groups: Sequence[Template]) -> Image.Image:
    """The part of the shown workflow that these groups cover, from its top edge."""
    boxes = [group["bounding"] for group in groups]
    left, right = min(x for x, *_ in boxes), max(x + width for x, _, width, _ in boxes)
    bottom = max(y + height for _, y, _, height in boxes)
    frontend.page.wait_for_timeout(1500)  # The canvas does not tell when it has drawn.
    picture = frontend.page.screenshot(
        clip={
            "x": CORNER[0] + left - BORDER,
            "y": CORNER[1] - BORDER,
            "width": right - left + 2 * BORDER,
            "height": bottom + 2 * BORDER,
        }
    )
    return Image.open(io.BytesIO(picture)).convert("RGB")


def thumbnail(frontend: Frontend, template: Template) -> Image.Image:
    """The graph under its note's heading, in the square that the template browser shows."""
    graph = picture_of(frontend, template["groups"])
    square = Image.new("RGB", (THUMBNAIL_SIDE, THUMBNAIL_SIDE), graph.getpixel((0, 0)))
    graph.thumbnail(square.size)
    square.paste(graph, (0, (THUMBNAIL_SIDE - graph.height) // 2 + 60))
    note = next(node for node in template["nodes"] if node["type"] == "MarkdownNote")
    heading = note["widgets_values"][0].splitlines()[0].lstrip("# ")
    ImageDraw.Draw(square).text(
        (THUMBNAIL_SIDE // 2, 130), heading, "white", ImageFont.load_default(46), "mm"
    )
    return square

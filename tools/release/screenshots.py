"""Pictures of workflows, as the frontend draws them."""

import io

from PIL import Image, ImageDraw, ImageFont

from ..harness.browser import Frontend
from .templates import Template

BORDER = 16
THUMBNAIL_SIDE = 640


def picture_of(frontend: Frontend) -> Image.Image:
    """The part of the window that the open workflow covers."""
    frontend.page.wait_for_timeout(1500)  # The canvas does not tell when it has drawn.
    lefts, tops, rights, bottoms = zip(*frontend.node_boxes().values(), strict=True)
    window = Image.open(io.BytesIO(frontend.page.screenshot())).convert("RGB")
    return window.crop((min(lefts) - BORDER, min(tops) - BORDER, max(rights) + BORDER, max(bottoms) + BORDER))


def thumbnail(frontend: Frontend, template: Template) -> Image.Image:
    """The graph under its note's heading, in the square that the template browser shows."""
    graph = picture_of(frontend)
    square = Image.new("RGB", (THUMBNAIL_SIDE, THUMBNAIL_SIDE), graph.getpixel((0, 0)))
    graph.thumbnail(square.size)
    square.paste(graph, (0, (THUMBNAIL_SIDE - graph.height) // 2 + 60))
    note = next(node for node in template["nodes"] if node["type"] == "MarkdownNote")
    heading = note["widgets_values"][0].splitlines()[0].lstrip("# ")
    ImageDraw.Draw(square).text(
        (THUMBNAIL_SIDE // 2, 100), heading, "white", ImageFont.load_default(46), "mm"
    )
    return square

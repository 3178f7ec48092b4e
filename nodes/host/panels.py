"""Updating the panel of a node whose work is done later, inside another node's sampler."""

from collections import OrderedDict
from typing import Any

from aiohttp import web
from comfy_execution.utils import get_executing_context
from server import PromptServer

JOBS_KEPT = 200

# ComfyUI's history holds only what a node shows when it runs. By job, then by node.
_shown: OrderedDict[str, dict[str, Any]] = OrderedDict()


def show_later(node_id: str | None, display: dict[str, Any]) -> None:
    """It follows whatever the node has shown in this job. Outside a job there is no page to show it on."""
    if not (node_id and (context := get_executing_context())):
        return
    shown = _shown.setdefault(context.prompt_id, {}).setdefault(node_id, {key: [] for key in display})
    if display["text"][0] in shown["text"] and not display["images"]:
        return  # A tiled upscaler samples dozens of times.
    for key, values in display.items():
        shown[key] = [*shown[key], *values]
    if len(_shown) > JOBS_KEPT:
        _shown.popitem(last=False)
    message = {"node": node_id, "display_node": node_id, "output": shown, "prompt_id": context.prompt_id}
    PromptServer.instance.send_sync("executed", message, PromptServer.instance.client_id)


def serve_panels() -> None:
    @PromptServer.instance.routes.get("/pico/history/{prompt_id}")
    async def history(request: web.Request) -> web.Response:
        return web.json_response(_shown.get(request.match_info["prompt_id"], {}))

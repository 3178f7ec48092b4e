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
    """Outside a server's job there is no page to show it on."""
    if not (node_id and (context := get_executing_context())):
        return
    _shown.setdefault(context.prompt_id, {})[node_id] = display
    if len(_shown) > JOBS_KEPT:
        _shown.popitem(last=False)
    message = {"node": node_id, "display_node": node_id, "output": display, "prompt_id": context.prompt_id}
    PromptServer.instance.send_sync("executed", message, PromptServer.instance.client_id)


def serve_panels() -> None:
    @PromptServer.instance.routes.get("/pico/history/{prompt_id}")
    async def history(request: web.Request) -> web.Response:
        return web.json_response(_shown.get(request.match_info["prompt_id"], {}))

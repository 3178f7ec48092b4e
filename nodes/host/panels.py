"""Updating the panel of a node whose work is done later, inside another node's sampler."""

from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from comfy_execution.utils import get_executing_context
from server import PromptServer

JOBS_KEPT = 200


@dataclass
class Shown:
    """On one node in one job."""

    display: dict[str, Any]
    samplers: set[str] = field(default_factory=set)  # the nodes that were running at the time


# ComfyUI's history holds only what a node shows when it runs. By job, then by node.
shown_later: OrderedDict[str, dict[str, Shown]] = OrderedDict()


def show_later(node_id: str | None, display: dict[str, Any]) -> None:
    """It follows whatever the node has shown in this job. Outside a job there is no page to show it on.

    The node must be `not_idempotent`, or the cache may hand it another node's model, with that node's id.
    """
    if not (node_id and (context := get_executing_context())):
        return
    empty = Shown({key: [] for key in display})
    shown = shown_later.setdefault(context.prompt_id, {}).setdefault(node_id, empty)
    shown.samplers.add(context.node_id)
    if display["text"][0] in shown.display["text"] and not display["images"]:
        return  # A tiled upscaler samples dozens of times.
    shown.display = {key: [*values, *display[key]] for key, values in shown.display.items()}
    if len(shown_later) > JOBS_KEPT:
        shown_later.popitem(last=False)
    server = PromptServer.instance
    if server.client_id is not None:  # Otherwise it would go to every open page.
        message = {"node": node_id, "display_node": node_id, "prompt_id": context.prompt_id}
        server.send_sync("executed", message | {"output": shown.display}, server.client_id)

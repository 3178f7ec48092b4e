"""Routes that tell what the nodes have shown. They read ComfyUI's history, so a page can be reloaded."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from aiohttp import web
from comfy_execution.graph_utils import is_link
from server import PromptServer

from .displays import Display
from .panels import JOBS_KEPT, shown_later

type Graph = Mapping[str, Any]  # in the API's format


class Job(NamedTuple):
    graph: Graph
    workflow: Mapping[str, Any]  # as the frontend saves it. Empty if a program queued the job.
    outputs: Mapping[str, Display]
    messages: Mapping[str, Any]  # by their kind


def serve_results() -> None:
    routes = PromptServer.instance.routes

    @routes.get("/pico/history/{prompt_id}")
    async def history(request: web.Request) -> web.Response:
        return web.json_response(_shown_in(request.match_info["prompt_id"], _jobs()))

    @routes.get("/pico/panels/{workflow_id}")
    async def panels(request: web.Request) -> web.Response:
        return web.json_response(list(_latest(request.match_info["workflow_id"], _jobs())))


def _jobs() -> dict[str, Job]:
    """Oldest first, and the running one last."""
    queue = PromptServer.instance.prompt_queue
    with queue.mutex:
        records = [
            *queue.get_history().values(),
            *({"prompt": item} for item in queue.currently_running.values()),
        ]
    jobs = {}
    for record in records:
        _, key, graph, extra, *_ = record["prompt"]
        workflow = (extra.get("extra_pnginfo") or {}).get("workflow")
        messages = dict((record.get("status") or {}).get("messages", ()))
        workflow = workflow if isinstance(workflow, dict) else {}
        jobs[key] = Job(graph, workflow, record.get("outputs", {}), messages)
    return jobs


def _shown_in(key: str, jobs: Mapping[str, Job]) -> dict[str, Display]:
    """A sampler whose result was cached shows nothing anew, so its panels come from the job that made it."""
    displays = {node: shown.display for node, shown in shown_later.get(key, {}).items()}
    if key not in jobs or "execution_success" not in jobs[key].messages:
        return displays
    for earlier, panels in reversed(list(shown_later.items())):
        if earlier in jobs and "execution_success" in jobs[earlier].messages:
            for node, shown in panels.items():
                if node not in displays and all(
                    _upstream(jobs[key].graph, sampler) == _upstream(jobs[earlier].graph, sampler)
                    for sampler in shown.samplers
                ):
                    displays[node] = shown.display
    return displays


def _upstream(graph: Graph, node: str) -> dict[str, Any]:
    found, waiting = {}, [node]
    while waiting:
        if (key := waiting.pop()) not in found:
            inputs = graph.get(key, {}).get("inputs", {})
            found[key] = graph.get(key, {}).get("class_type"), inputs
            waiting += [value[0] for value in inputs.values() if is_link(value)]
    return found


def _latest(workflow_id: str, jobs: Mapping[str, Job]) -> Iterator[dict[str, Any]]:
    """The workflow's newest job, then each older one that holds some node's latest result."""
    own = [key for key in reversed(list(jobs)) if jobs[key].workflow.get("id") == workflow_id][:JOBS_KEPT]
    seen: set[str] = set()
    for age, key in enumerate(own):
        job = jobs[key]
        # Tracing cached panels is slow, and matters only for the last job that ended.
        displays = _shown_in(key, jobs if age <= 1 else {}) | dict(job.outputs)
        outputs = {node: each for node, each in displays.items() if "pico" in each and node not in seen}
        seen.update(outputs)
        if outputs or not age:
            error = job.messages.get("execution_error")
            yield {
                "id": key,
                "graph": {node: _as_queued(each) for node, each in job.graph.items()},
                "workflow": job.workflow,
                "outputs": outputs,
                "error": error and {"node": error["node_id"], "text": error["exception_message"].strip()},
            }


def _as_queued(node: Mapping[str, Any]) -> dict[str, Any]:
    """ComfyUI unwraps lists, and adds an `is_changed` that may be NaN, which JSON cannot hold."""
    inputs = {
        name: {"__value__": value} if isinstance(value, list) and not is_link(value) else value
        for name, value in node["inputs"].items()
    }
    return {"class_type": node["class_type"], "inputs": inputs, "_meta": node.get("_meta", {})}

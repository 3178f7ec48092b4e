"""ComfyUI's real frontend in headless Chromium."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import ConsoleMessage, Locator, Page, sync_playwright

from ..release.templates import Template
from .client import Client, Graph

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NO_CHROMIUM = "Chromium is not on the PATH. On Debian: apt-get install chromium"
# The frontend asks the hub about missing models.
LOOPBACK_ONLY = ("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
PATIENCE_MS = 90_000
SCREEN = 1920, 1080
NODE_BOXES = """() => Object.fromEntries(app.canvas.graph.nodes.map(node => {
    const drawn = document.querySelector(`[data-node-id="${node.id}"]`)?.getBoundingClientRect();
    if (drawn) return [node.id, [drawn.left, drawn.top, drawn.right, drawn.bottom]];
    const [[x, y], [width, height]] = [node.pos, node.size];
    const corners = [[x, y - LiteGraph.NODE_TITLE_HEIGHT], [x + width, y + height]];
    return [node.id, corners.flatMap(corner => [...app.canvasPosToClientPos(corner)])];
}))"""


class Frontend:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.errors: list[str] = []  # uncaught ones and the console's, each with its source
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._keep_if_error)
        page.on("dialog", lambda question: question.accept())  # whether to leave the page

    def wait_until_ready(self) -> None:
        self.page.wait_for_function("window.app?.extensionManager?.workflow?.activeWorkflow")
        self.page.locator("#splash-loader").wait_for(state="hidden")

    def use_nodes_2(self, enabled: bool) -> None:
        self.page.evaluate("on => app.extensionManager.setting.set('Comfy.VueNodes.Enabled', on)", enabled)

    def load(self, template: Template, keep_tab: bool = False) -> None:
        """In a new tab, and fitted to the window, as the template browser opens it."""
        script = """async ([text, keepTab]) => {
            const tabs = app.extensionManager.workflow, last = tabs.activeWorkflow;
            await app.loadGraphData(JSON.parse(text), true, true, null, { openSource: "template" });
            if (!keepTab) await tabs.closeWorkflow(last);
        }"""
        self.page.evaluate(script, [json.dumps(template), keep_tab])

    def run(self, button: Locator | None = None) -> str:
        """Presses Run, or another button that queues a job, and gives the job's id."""
        with self.page.expect_response(
            lambda reply: reply.url.endswith("/api/prompt") and reply.request.method == "POST"
        ) as reply:
            (button or self.page.get_by_test_id("queue-button")).click()
        return reply.value.json()["prompt_id"]

    def set_values(self, node: str, **values: object) -> None:
        script = """([id, values]) => {
            const { widgets } = app.canvas.graph.getNodeById(id);
            for (const name in values) widgets.find(widget => widget.name == name).value = values[name];
        }"""
        self.page.evaluate(script, [node, values])

    def node_boxes(self) -> dict[str, list[float]]:
        """The left, top, right and bottom of each node in the window, as it is drawn."""
        return self.page.evaluate(NODE_BOXES)

    def saved(self) -> Template:
        return self._exported("workflow")

    def api_format(self) -> Graph:
        """What Run would send to the server."""
        return self._exported("output")

    def _exported(self, part: str) -> dict[str, Any]:
        export = "async part => JSON.stringify((await app.graphToPrompt())[part])"
        return json.loads(self.page.evaluate(export, part))

    def _keep_if_error(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.errors.append(f"{message.text} at {message.location['url']}")


@contextmanager
def opened(client: Client) -> Iterator[Frontend]:
    """As on a first visit, with the frontend's own settings."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*LOOPBACK_ONLY, "--disable-gpu"])
        page = browser.new_page(
            viewport={"width": SCREEN[0], "height": SCREEN[1]},
            permissions=["clipboard-read", "clipboard-write"],
            locale="en-US",
            reduced_motion="reduce",
        )
        frontend = Frontend(page)
        page.goto(client.address)
        frontend.wait_until_ready()
        page.keyboard.press("Escape")  # A first visit opens the template browser.
        yield frontend

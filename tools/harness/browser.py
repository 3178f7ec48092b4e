"""ComfyUI's real frontend in headless Chromium."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import ConsoleMessage, Page, sync_playwright

from ..release.templates import Template
from .client import Client, Graph

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NO_CHROMIUM = "Chromium is not on the PATH. On Debian: apt-get install chromium"
# The frontend asks the hub about missing models.
LOOPBACK_ONLY = ("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
PATIENCE_MS = 180_000
SETTINGS = {
    "Comfy.TutorialCompleted": True,
    "Comfy.VueNodes.Enabled": False,
    "Comfy.Minimap.Visible": False,
    "Comfy.Workflow.ShowMissingModelsWarning": False,
    "Comfy.Workflow.Persist": False,
    "Comfy.Window.UnloadConfirmation": False,
    "LiteGraph.Canvas.MaximumFps": 10,  # Drawing is in software here.
    "LiteGraph.Canvas.MinFontSizeForLOD": 0,
}


class Frontend:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.errors: list[str] = []  # uncaught ones and the console's, each with its source
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._keep_if_error)

    def use_nodes_2(self, enabled: bool) -> None:
        self.page.evaluate("on => app.extensionManager.setting.set('Comfy.VueNodes.Enabled', on)", enabled)

    def load(self, template: Template) -> None:
        self.page.evaluate("text => app.loadGraphData(JSON.parse(text))", json.dumps(template))

    def run(self) -> str:
        """Presses Run, and gives the job's id."""
        with self.page.expect_response(
            lambda reply: reply.url.endswith("/api/prompt") and reply.request.method == "POST"
        ) as reply:
            self.page.get_by_test_id("queue-button").click()
        return reply.value.json()["prompt_id"]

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
def opened(client: Client, width: int = 1920, height: int = 1200) -> Iterator[Frontend]:
    client.post("/settings", SETTINGS).raise_for_status()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*LOOPBACK_ONLY, "--disable-gpu"])
        page = browser.new_page(
            viewport={"width": width, "height": height},
            permissions=["clipboard-read", "clipboard-write"],
            locale="en-US",
            reduced_motion="reduce",
        )
        frontend = Frontend(page)
        page.goto(client.address)
        page.wait_for_function("window.app?.extensionManager?.workflow?.activeWorkflow")
        page.locator("#splash-loader").wait_for(state="hidden")
        yield frontend

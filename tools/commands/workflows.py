"""Write each template's API twin and thumbnail, and the README's screenshot, with the real frontend."""

import argparse
import json
import shutil
import tempfile
from itertools import count
from pathlib import Path

from ..environment import ROOT, announce
from ..harness import browser, server
from ..harness.client import Client, node_id
from ..release import screenshots
from ..release.archive import version
from ..release.templates import (
    FROZEN,
    MINIATURE_TEMPLATE,
    SHIPPED_TEMPLATES,
    TEMPLATES,
    read,
    twin_of,
    unreleased,
)

SCREENSHOT = ROOT / "docs" / "images" / "screenshot.png"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--freeze", action="store_true", help="also keep new and changed ones for the tests")
    options = parser.parse_args(arguments)
    frozen = FROZEN / version()
    if browser.CHROMIUM is None:
        parser.error(browser.NO_CHROMIUM)
    if options.freeze and frozen.exists():
        parser.error(f"{frozen} exists, and a release's copies never change. Raise the version first")

    with tempfile.TemporaryDirectory() as base:
        _name_the_models(Path(base))
        with server.running(Path(base)) as client, browser.opened(client) as frontend:
            frontend.page.evaluate("app.extensionManager.setting.set('Comfy.Minimap.Visible', false)")
            for file in TEMPLATES:
                _export(frontend, file)
            _screenshot(frontend, client)
    if options.freeze:
        for file in unreleased():
            copy = frozen / file.name
            twin_of(copy).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
            shutil.copy(twin_of(file), twin_of(copy))
    return 0


def _name_the_models(base: Path) -> None:
    """Empty files, so that the frontend does not draw the loaders in red."""
    for node in (node for file in TEMPLATES for node in read(file)["nodes"]):
        for model in node["properties"].get("models", ()):
            (base / "models" / model["directory"]).mkdir(parents=True, exist_ok=True)
            (base / "models" / model["directory"] / model["name"]).touch()
        if node["type"] == "PiCoConceptLora":  # The user brings these, so they have no link.
            (base / "models/loras").mkdir(parents=True, exist_ok=True)
            (base / "models/loras" / node["widgets_values"][0]).touch()


def _export(frontend: browser.Frontend, file: Path) -> None:
    announce(f"Exporting {file.name}")
    template = read(file)
    frontend.load(template)
    twin = json.dumps(frontend.api_format(), indent=2, ensure_ascii=False)
    twin_of(file).write_text(f"{twin}\n", "utf-8", newline="\n")
    if file in SHIPPED_TEMPLATES:
        screenshots.thumbnail(frontend, template).save(file.with_suffix(".jpg"), quality=85)


def _screenshot(frontend: browser.Frontend, client: Client) -> None:
    """At the first seed whose image is fixed, so that the panel has something to show."""
    frontend.use_nodes_2(True)
    frontend.load(read(MINIATURE_TEMPLATE))
    graph = frontend.api_format()
    remove = "id => { app.rootGraph.remove(app.rootGraph.getNodeById(id)) }"
    frontend.page.evaluate(remove, node_id(graph, "PiCoSegmenterLoader"))  # PiCo Auto needs none.
    for seed in count(1):
        frontend.set_values(node_id(graph, "KSampler"), seed=seed, control_after_generate="fixed")
        client.wait(job := frontend.run())
        if client.shown_later(job)[node_id(graph, "PiCoAuto")]["pico"][0]["untouched"]:
            break
    frontend.page.get_by_role("button", name="Save the untouched image").wait_for()
    screenshots.picture_of(frontend).save(SCREENSHOT, optimize=True)

"""Where the workflows are. Each template has an API-format twin, and each shipped one a thumbnail."""

import json
from pathlib import Path
from typing import Any

from ..environment import ROOT

type Template = dict[str, Any]  # a workflow as the frontend saves it

SHIPPED_TEMPLATES = sorted((ROOT / "workflows").glob("*.json"))
MINIATURE_TEMPLATE = ROOT / "tools/miniature/workflows/miniature.json"
TEMPLATES = [*SHIPPED_TEMPLATES, MINIATURE_TEMPLATE]
FROZEN = ROOT / "tests" / "frozen"  # a folder for each release, with the templates that it added or changed
RELEASED_TEMPLATES = sorted(FROZEN.glob("*/*.json"))


def read(file: Path) -> dict[str, Any]:
    return json.loads(file.read_text("utf-8"))


def twin_of(template: Path) -> Path:
    folder = ROOT / "workflows" if template == MINIATURE_TEMPLATE else template.parent
    return folder / "api" / template.name


def unreleased() -> list[Path]:
    released = [read(file) for file in RELEASED_TEMPLATES]
    return [file for file in SHIPPED_TEMPLATES if read(file) not in released]

"""The rules of docs/dev/architecture.md, and what the registry's scanner flags."""

import ast
from importlib.util import resolve_name

import pytest

from pico.tools.environment import ROOT

SHIPPED = [ROOT / "__init__.py", *(ROOT / "nodes").rglob("*.py"), *(ROOT / "pico_core").rglob("*.py")]
COMFYUI = (
    "comfy",
    "comfy_api",
    "comfy_extras",
    "folder_paths",
    "latent_preview",
    "node_helpers",
    "nodes",
    "server",
)
STAGES = ("picking", "control", "repair")
FLAGGED = {"subprocess", "environ", "environb", "getenv", "putenv", "system", "popen"}


def imports(file):
    package = ".".join(("pico", *file.relative_to(ROOT).parent.parts))
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def stage_rules():
    for root in ("pico_core", "nodes/host"):
        for stage in STAGES:
            others = [
                f"pico.{layer}.{other}"
                for layer in ("pico_core", "nodes.host")
                for other in STAGES
                if other != stage
            ]
            yield f"{root}/{stage}", [*others, "pico.pico_core.parsing"]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [("pico_core", [*COMFYUI, "pico.nodes", "pico.tools"]), ("nodes", ["pico.tools"]), *stage_rules()],
)
def test_imports_run_one_way(folder, forbidden):
    found = [
        f"{file.name} imports {name}"
        for file in (ROOT / folder).rglob("*.py")
        for name in imports(file)
        if any(f"{name}.".startswith(f"{prefix}.") for prefix in forbidden)
    ]
    assert not found


def test_the_host_layer_imports_no_node():
    names = {name for file in (ROOT / "nodes/host").rglob("*.py") for name in imports(file)}
    assert "pico.nodes.host.text.prompt.ParsedPrompt" in names
    assert not {name for name in names if name.startswith("pico.nodes.") and ".host." not in name}


@pytest.mark.parametrize("folder", ["pico_core", "nodes/host"])
def test_few_modules_lie_loose(folder):
    assert 0 < len(list((ROOT / folder).glob("[!_]*.py"))) <= 8


def test_shipped_code_starts_no_program_and_reads_no_environment():
    for file in SHIPPED:
        tree = ast.parse(file.read_text("utf-8"))
        attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        imported = {part for name in imports(file) for part in name.split(".")}
        assert FLAGGED.isdisjoint(attributes | imported), file

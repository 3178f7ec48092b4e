"""What the archive holds, against the registry's rules."""

import ast
import re
import zipfile

import pytest
from comfy_config.config_parser import extract_node_configuration

from pico.tools.environment import ROOT
from pico.tools.release.archive import build_archive


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    build_archive(file := tmp_path_factory.mktemp("archive") / "node.zip")
    with zipfile.ZipFile(file) as archive:
        yield archive


def test_it_has_the_pack_and_nothing_of_development(archive):
    names = archive.namelist()
    assert {"__init__.py", "LICENSE", "pyproject.toml", "requirements.txt", "web/pico.js"} <= set(names)
    assert [
        name for name in names if re.search(r"^(tests/|tools/|\.)|miniature\.json|\.safetensors|\.pyc", name)
    ] == []


def test_the_shipped_code_needs_neither_the_checkout_nor_pip(archive):
    """The tests' environment can import the checkout as `pico`, so running the code would not show this."""
    imported = set()
    for name in (name for name in archive.namelist() if name.endswith(".py")):
        for node in ast.walk(ast.parse(archive.read(name))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert "torch" in imported
    assert not imported & {"pico", "tools", "tests", "pip"}


def test_every_name_is_valid_on_windows(archive):
    names = archive.namelist()
    refused = re.compile(r'[<>:"\\|?*]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)(\.|/|$)', re.IGNORECASE)
    assert [name for name in names if refused.search(name) or len(name) > 100] == []
    assert len({name.casefold() for name in names}) == len(names)


def test_comfyui_reads_the_metadata():
    project = extract_node_configuration(str(ROOT)).project
    assert re.fullmatch(r"[a-z][a-z0-9-]*", project.name)
    assert re.fullmatch(r"\d+\.\d+\.\d+", project.version)
    assert (ROOT / project.license.file).is_file()
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    assert project.dependencies == [line for line in lines if line and not line.startswith("#")]

"""The linter, the type checker and the tests. With arguments, they go to pytest."""

import shutil
import subprocess
import sys

from ..environment import DEV, ROOT

SOURCES = ("nodes", "pico_core", "tools")
IN_PARALLEL = ("--numprocesses=2", "--dist=loadfile")


def main(arguments: list[str]) -> int:
    python = [sys.executable, "-m"]
    statuses = [
        subprocess.call([*python, "ruff", "check"], cwd=ROOT),
        subprocess.call([*python, "ruff", "format", "--check"], cwd=ROOT),
        check_types(),
        subprocess.call([*python, "pytest", *(arguments or IN_PARALLEL)], cwd=ROOT),
    ]
    return int(any(statuses))


def check_types() -> int:
    """Check a copy named `pico`: mypy needs the pack's folder name to be a Python identifier."""
    copy = DEV / "types" / "pico"
    shutil.rmtree(copy, ignore_errors=True)
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("weights", "__pycache__"))
    shutil.copy2(ROOT / "__init__.py", copy)
    mypy = [sys.executable, "-m", "mypy", "--config-file", str(ROOT / "pyproject.toml"), "pico"]
    return subprocess.call(mypy, cwd=copy.parent)

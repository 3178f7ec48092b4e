"""The pack without its optional packages."""

import json
import subprocess
import sys

from pico.tools.environment import ROOT

# None in sys.modules makes a package look uninstalled, both to import and to find_spec.
SCRIPT = """
import json, sys
from pathlib import Path
sys.modules.update(dict.fromkeys(["pyarrow", "matplotlib", "dask", "distributed"]))
from pico.tools.harness.host import enter_host
enter_host(Path.cwd())
from pico.nodes.count_captions import CountCaptions
from pico.nodes.extension import NODES
from pico.pico_core.roles.command import main

[node.define_schema() for node in NODES]
print(CountCaptions.execute("a.txt\\nb.csv", "mine")[1])
print([main(arguments) for arguments in json.loads(sys.argv[1])])
"""


def test_the_nodes_load_and_count_and_the_rest_gives_the_install_command(tmp_path):
    (folder := tmp_path / "input").mkdir()
    (folder / "a.txt").write_text("a dog chasing a ball")
    (folder / "b.csv").write_text("caption\na cat eating a fish")
    (folder / "c.parquet").touch()
    commands = [
        ["count", "input/c.parquet", "--out", "a.json"],
        ["count", "input/a.txt", "--scheduler", "unused", "--out", "a.json"],
        ["fit", str(ROOT / "tests/frozen/roles/1/ratings.csv"), "--out", "fit.json"],
    ]
    python = [sys.executable, "-X", "utf8", "-c", SCRIPT, json.dumps(commands)]
    ran = subprocess.run(python, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stderr
    assert "Counted 2 captions with 2 actions" in ran.stdout
    assert ran.stdout.endswith("[1, 1, 0]\n")
    for package in ("pyarrow", "distributed", "matplotlib"):
        assert f"-m pip install {package}\n" in ran.stdout + ran.stderr
    assert (tmp_path / "fit.json").exists()

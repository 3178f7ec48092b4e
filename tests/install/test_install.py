"""The two ways that the pack reaches a user, each into a ComfyUI that has never seen it."""

import shutil
import subprocess
import zipfile

import pytest

from pico.nodes.extension import NODES
from pico.tests.server.graphs import on_miniature
from pico.tools.harness import server
from pico.tools.harness.client import load_workflow, node_id
from pico.tools.release.archive import build_archive, copy_files, source_files


def from_archive(scratch, pack):
    build_archive(scratch / "node.zip")
    with zipfile.ZipFile(scratch / "node.zip") as archive:
        archive.extractall(pack)


def from_clone(scratch, pack):
    """The origin is a new repository of the files as they are now, committed or not."""
    if not shutil.which("git"):
        pytest.skip("git is not on the PATH")
    copy_files(source_files(), origin := scratch / "origin")
    settings = ("user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false")
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for command in (["init"], ["add", "."], ["commit", "-qm", "Copy"], ["clone", origin.as_uri(), pack]):
        subprocess.run([*git, *command], cwd=origin, check=True)


@pytest.mark.parametrize(("install", "folder"), [(from_archive, "pico-0.1"), (from_clone, "My_Nodes-main")])
def test_the_one_node_workflow_runs_after_installing(tmp_path, install, folder):
    base = tmp_path / "Comfy UI é (copy)"
    install(tmp_path, base / "custom_nodes" / folder)
    server.install_miniature(base)
    graph = on_miniature(load_workflow("sd15"))

    with server.started(base) as client:
        outputs = client.wait(job := client.queue(graph))
        assert client.images(outputs[node_id(graph, "SaveImage")])[0].size == (128, 128)
        assert "Right: circle found" in client.shown_later(job)[node_id(graph, "PiCoAuto")]["text"][0]
        for name in (node.define_schema().node_id for node in NODES):
            assert (
                client.get(f"/object_info/{name}").json()[name]["python_module"] == f"custom_nodes.{folder}"
            )
        (script,) = (path for path in client.get("/extensions").json() if path.endswith("/pico.js"))
        assert "registerExtension" in client.get(script).text
        assert "sd15" in client.get("/workflow_templates").json()[folder]

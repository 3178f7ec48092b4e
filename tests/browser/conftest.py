"""Runs some of the browser tests again, on a server that has the newest frontend."""

import pytest

from pico.tools.harness import server
from pico.tools.harness.newest_frontend import newest_frontend

# These lean most on the frontend: on its queue, its tabs and its subgraphs.
AGAIN = ("test_a_click_renders_that_preview", "test_panels_survive_a_subgraph_a_change_of_tab_and_a_reload")
NEWEST = "newest frontend"


def pytest_generate_tests(metafunc):
    if metafunc.function.__name__ in AGAIN:
        metafunc.parametrize(
            "client", [None, NEWEST], ids=["pinned", "newest"], indirect=True, scope="module"
        )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """They go last in their module, so that each server starts once."""
    places = [place for place, item in enumerate(items) if item.path.parent.name == "browser"]
    for place, item in zip(places, sorted((items[place] for place in places), key=order), strict=True):
        items[place] = item


def order(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return item.path, parameters.get("client") == NEWEST, parameters.get("renderer", "")


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(request):
    if getattr(request, "param", None) != NEWEST:
        return (yield)
    root, command = newest_frontend(), server.command
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "command", lambda *given: [*command(*given), "--front-end-root", str(root)])
        client = yield
    assert client.get("/").content == (root / "index.html").read_bytes()
    return client

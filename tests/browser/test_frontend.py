"""The real frontend in headless Chromium, in both renderers.

One module, because Playwright holds the thread's event loop for as long as its browser is open.
"""

import json
import re

import pytest
from playwright.sync_api import expect

from pico.tools.harness import browser, server
from pico.tools.release.templates import (
    MINIATURE_TEMPLATE,
    RELEASED_TEMPLATES,
    SHIPPED_TEMPLATES,
    read,
    twin_of,
)

pytestmark = pytest.mark.skipif(browser.CHROMIUM is None, reason=browser.NO_CHROMIUM)
expect.set_options(timeout=browser.PATIENCE_MS)

# The ids in the miniature workflow.
PARSER, CANDIDATES, SCORER, CONTROL, SAMPLER, DECODE, SAVE = "2", "6", "7", "8", "9", "10", "11"
ORANGE, SKY_BLUE = "rgb(230, 159, 0)", "rgb(86, 180, 233)"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with server.running(tmp_path_factory.mktemp("comfyui")) as client:
        yield client


@pytest.fixture(scope="module")
def window(client):
    with browser.opened(client, 1600, 1000) as frontend:
        yield frontend


@pytest.fixture(scope="module", params=["classic", "nodes 2.0"])
def renderer(request, window):
    window.use_nodes_2(request.param == "nodes 2.0")
    return request.param


@pytest.fixture
def frontend(window, renderer):
    yield window
    ours = [error for error in window.errors if re.search("pico", error, re.IGNORECASE)]
    window.errors.clear()
    # The frontend asks for a translated help page first, and falls back on ours.
    assert [error for error in ours if not error.endswith("/en.md")] == []


@pytest.fixture
def miniature(frontend, renderer):
    frontend.load(read(MINIATURE_TEMPLATE))
    expect(frontend.page.locator(f'[data-node-id="{SAMPLER}"]')).to_have_count(int(renderer != "classic"))
    set_values(frontend, CANDIDATES, ratio=3)
    set_values(frontend, SAMPLER, steps=8)
    return frontend


def on_node(frontend, node, script, argument=None):
    wrapped = f"([id, argument]) => ({script})(app.rootGraph.getNodeById(id), argument)"
    return frontend.page.evaluate(wrapped, [node, argument])


def set_values(frontend, node, **values):
    on_node(
        frontend,
        node,
        "(n, values) => n.widgets.forEach(w => w.name in values && (w.value = values[w.name]))",
        values,
    )


def panel(frontend, text):
    return frontend.page.locator(".pico-panel", has_text=text)


def finish_run(frontend, client):
    outputs = client.wait(frontend.run())
    file = outputs[SAVE]["images"][0]["filename"]
    frontend.page.wait_for_function(f"file => app.nodeOutputs[{SAVE}]?.images[0].filename == file", arg=file)
    return outputs


def expect_picture(frontend, renderer, node, output):
    file = output["images"][0]["filename"]
    if renderer == "classic":
        drawn = (
            "([id, file]) => app.rootGraph.getNodeById(id).imgs?.some(i => i.src.includes(file) && i.width)"
        )
        frontend.page.wait_for_function(drawn, arg=[node, file])
    else:
        expect(frontend.page.locator(f'[data-node-id="{node}"] img[src*="{file}"]').first).to_be_visible()


@pytest.mark.parametrize(
    "file", SHIPPED_TEMPLATES + RELEASED_TEMPLATES, ids=lambda file: f"{file.parent.name}/{file.stem}"
)
def test_a_template_of_any_release_loads_whole_and_gives_its_twin(frontend, file):
    frontend.load(read(file))
    unknown = "app.rootGraph.nodes.map(n => n.type).filter(type => !LiteGraph.registered_node_types[type])"
    assert frontend.page.evaluate(unknown) == []
    assert frontend.api_format() == read(twin_of(file))
    expect(panel(frontend, "Run to see the concepts")).to_be_visible()


def test_run_shows_the_concepts_the_sheet_and_the_masks(miniature, client, renderer):
    outputs = finish_run(miniature, client)
    expect(miniature.page.locator(".pico-prompt mark")).to_have_text(["red circle", "blue square"])
    expect(panel(miniature, "Ranked 3 seeds").locator("tbody tr")).to_have_count(3)
    expect(panel(miniature, "× a plain render")).to_contain_text(re.compile("blue square: (not )?found"))
    for node in (SCORER, SAMPLER):
        expect_picture(miniature, renderer, node, outputs[node])
    for place in (
        miniature.page.locator(".pico-prompt"),
        panel(miniature, "Ranked"),
        panel(miniature, "Cost"),
    ):
        colours = place.locator("mark").evaluate_all(
            "all => all.map(m => getComputedStyle(m).backgroundColor)"
        )
        assert colours == [ORANGE, SKY_BLUE]


def test_clicks_copy_a_seed_and_the_concepts(miniature, client):
    seed = 2**53 - 1
    set_values(miniature, CANDIDATES, seed=seed)
    finish_run(miniature, client)
    button = miniature.page.get_by_role("button", name=str(seed))
    button.click()
    expect(button).to_have_attribute("data-outcome", "copied")
    assert miniature.page.evaluate("navigator.clipboard.readText()") == str(seed)

    miniature.page.get_by_role("button", name="Edit concepts").click()
    edits = "# To drop a concept, change its + to -\n+ red circle\n+ blue square"
    assert miniature.api_format()[PARSER]["inputs"]["concepts"] == edits
    shown = (
        "text => [...document.querySelectorAll('textarea:not([readonly])')].some(box => box.value == text)"
    )
    miniature.page.wait_for_function(shown, arg=edits)
    miniature.page.keyboard.press("Control+z")
    miniature.page.wait_for_function(f"text => !({shown})(text)", arg=edits)
    expect(panel(miniature, "Ranked 3 seeds")).to_be_visible()


def test_a_run_without_control_clears_the_old_masks(miniature, client, renderer):
    expect_picture(miniature, renderer, SAMPLER, finish_run(miniature, client)[SAMPLER])
    set_values(miniature, CONTROL, strength=0)
    finish_run(miniature, client)
    expect(panel(miniature, "No control: its strength is 0")).to_be_visible()
    if renderer == "classic":
        miniature.page.wait_for_function(f"!app.rootGraph.getNodeById({SAMPLER}).imgs?.length")
    else:
        expect(miniature.page.locator(f'[data-node-id="{SAMPLER}"] img')).to_have_count(0)


def test_the_saved_file_and_the_saved_png_restore_every_value(miniature, client, tmp_path):
    set_values(miniature, PARSER, prompt="a green cross", concepts="green cross", max_concepts=3)
    set_values(miniature, SCORER, cfg=2.5, percentile=80)
    set_values(miniature, CONTROL, strength=0.5, beta_high=0.8)
    set_values(miniature, SAMPLER, sampler_name="heun", denoise=0.9)
    image = finish_run(miniature, client)[SAVE]["images"][0]
    graph, saved = miniature.api_format(), miniature.saved()
    counts = [
        {node["id"]: len(node.get("widgets_values", ())) for node in t["nodes"] if "PiCo" in node["type"]}
        for t in (saved, read(MINIATURE_TEMPLATE))
    ]
    assert counts[0] == counts[1]
    assert graph[SCORER]["inputs"]["percentile"] == 80

    (tmp_path / "saved.json").write_text(json.dumps(saved))
    (tmp_path / "image.png").write_bytes(client.get("/view", **image).content)
    for name in ("saved.json", "image.png"):
        miniature.load(read(SHIPPED_TEMPLATES[0]))
        miniature.page.locator("#comfy-file-input").set_input_files(tmp_path / name)
        miniature.page.wait_for_function("app.rootGraph.findNodesByType('PiCoMiniatureLoader').length")
        assert miniature.api_format() == graph


def test_markup_in_a_prompt_shows_as_text(miniature, client):
    prompt = "😀 a red circle <img src=x onerror=window.ran=1> &amp; a <kbd>blue</kbd> square"
    set_values(miniature, PARSER, prompt=prompt, concepts="red circle\n<kbd>blue</kbd> square")
    finish_run(miniature, client)
    expect(miniature.page.locator(".pico-prompt")).to_have_text(prompt)
    expect(miniature.page.locator(".pico-prompt mark").first).to_have_text("red circle")
    for text in ("Ranked", "Cost"):
        expect(panel(miniature, text)).to_contain_text("blue</kbd> square")
    expect(miniature.page.locator(".pico-panel :is(img, kbd)")).to_have_count(0)
    assert miniature.page.evaluate("window.ran") is None


def test_concept_masks_shows_its_overlay(miniature, client, renderer):
    add = """decode => {
        const node = decode.graph.add(LiteGraph.createNode("PiCoConceptMasks"));
        node.pos = [0, 900];
        const sources = [[decode.id, 0], [2, 1], [5, 0]];
        sources.forEach(([id, slot], input) => decode.graph.getNodeById(id).connect(slot, node, input));
        return String(node.id);
    }"""
    node = on_node(miniature, DECODE, add)
    expect_picture(miniature, renderer, node, finish_run(miniature, client)[node])
    expect(panel(miniature, "Mask 2, blue square")).to_be_visible()


def test_the_help_page_opens(miniature):
    on_node(miniature, SCORER, "n => { app.canvas.select(n); app.canvas.onSelectionChange(); }")
    miniature.page.get_by_test_id("info-button").click()
    expect(miniature.page.get_by_text("Click a seed in the table to copy it")).to_be_visible()
    miniature.page.evaluate("app.extensionManager.setting.set('Comfy.RightSidePanel.IsOpen', false)")

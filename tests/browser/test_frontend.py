"""The real frontend in headless Chromium at 1920×1080, with its own settings, in both renderers.

One module, because Playwright holds the thread's event loop for as long as its browser is open.
"""

import json
import re
from itertools import combinations

import pytest
from PIL import Image
from playwright.sync_api import expect

from pico.tests.server.graphs import MINIATURE, PROMPT, changed, same_pixels, saved, seed_that_is_fixed
from pico.tools.commands.demo import plain_twin
from pico.tools.environment import ROOT
from pico.tools.harness import browser, server
from pico.tools.harness.client import load_workflow
from pico.tools.release.templates import RELEASED_TEMPLATES, SHIPPED_TEMPLATES, read, twin_of

pytestmark = pytest.mark.skipif(browser.CHROMIUM is None, reason=browser.NO_CHROMIUM)
expect.set_options(timeout=browser.PATIENCE_MS)

# The ids in the templates.
TEXT, NEGATIVE, SEGMENTER, CANDIDATES, SCORER, CONTROL, SAMPLER, SAVE = (
    "2",
    "3",
    "5",
    "6",
    "7",
    "8",
    "9",
    "11",
)
AUTO = "7"
ORANGE, SKY_BLUE = "rgb(230, 159, 0)", "rgb(86, 180, 233)"
LEAST_SCALE = 0.65  # The classic renderer draws no text below 0.57.
EMPTY_CANVAS = 150, 700
ONE_NODE = changed(load_workflow("miniature"), steps=MINIATURE["steps"])


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tmp_path_factory.mktemp("comfyui")


@pytest.fixture(scope="module")
def client(base):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        with server.running(base) as client:
            yield client


@pytest.fixture(scope="module")
def seed(client):
    return seed_that_is_fixed(client, ONE_NODE)


@pytest.fixture(scope="module")
def window(client):
    with browser.opened(client) as frontend:
        yield frontend


@pytest.fixture(scope="module", params=["classic", "nodes 2.0"])
def renderer(request, window):
    window.use_nodes_2(request.param == "nodes 2.0")
    return request.param


@pytest.fixture
def either(window):
    """For what does not depend on the renderer."""
    yield window
    ours = [error for error in window.errors if re.search("pico", error, re.IGNORECASE)]
    window.errors.clear()
    # The frontend asks for a translated help page first, and falls back on ours.
    # The miniature's template, which is not shipped, has no thumbnail.
    assert [error for error in ours if not error.endswith(("/en.md", "/miniature.jpg"))] == []


@pytest.fixture
def frontend(either, renderer):
    return either


def open_on_miniature(frontend, name, keep_tab=False, **values):
    template = read(ROOT / "workflows" / f"{name}.json")
    template["nodes"][0] |= {"type": "PiCoMiniatureLoader", "widgets_values": ["unet"], "properties": {}}
    frontend.load(template, keep_tab)
    values = MINIATURE | {"prompt": PROMPT, "ratio": 3, "batch_size": 1} | values
    for key, node in frontend.api_format().items():
        if own := {name: values[name] for name in node["inputs"].keys() & values.keys()}:
            frontend.set_values(key, **own)
        if node["class_type"] == "CLIPTextEncode":
            frontend.set_values(key, text=PROMPT * (key == TEXT))


def panel(frontend, text):
    return frontend.page.locator(".pico-panel:visible", has_text=text)


def text_box(frontend, value):
    boxes = frontend.page.locator("textarea:visible")
    expect(boxes.first).to_be_visible()
    return boxes.nth(boxes.evaluate_all("(all, value) => all.findIndex(box => box.value == value)", value))


def click_title(frontend, node):
    left, top, right, _ = frontend.node_boxes()[node]
    frontend.page.mouse.click(right - (right - left) / 8, top + 10)


def expect_picture(place):
    picture = place.locator("img").first
    expect(picture).to_be_visible()
    expect(picture).not_to_have_js_property("naturalWidth", 0)


def label(file):
    return f"{file.parent.name}/{file.stem}"


def assert_gives_its_twin(frontend, file):
    """Inputs that were added since it was saved are left aside."""
    twin, graph = read(twin_of(file)), frontend.api_format()
    assert graph.keys() == twin.keys()
    for key, node in twin.items():
        assert graph[key] | {"inputs": {name: graph[key]["inputs"][name] for name in node["inputs"]}} == node


@pytest.mark.parametrize("file", SHIPPED_TEMPLATES, ids=label)
def test_a_template_is_readable_as_it_opens(frontend, renderer, file):
    frontend.load(template := read(file))
    assert_gives_its_twin(frontend, file)
    expect(panel(frontend, "Run to see").first).to_be_visible()
    expect(frontend.page.locator(".lg-node")).to_have_count(len(template["nodes"]) * (renderer != "classic"))
    assert frontend.page.evaluate("app.canvas.ds.scale") >= LEAST_SCALE
    assert not frontend.page.evaluate("app.canvas.low_quality")
    for (one, a), (other, b) in combinations(frontend.node_boxes().items(), 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], f"{one} covers {other}"


def test_auto_shows_its_work_for_as_long_as_it_is_true(frontend, client, seed, renderer):
    page, stale = frontend.page, frontend.page.locator(".pico-stale")
    # Each renderer gets a run that is not in the cache.
    open_on_miniature(frontend, "sd15", seed=seed, max_cost=4 + (renderer == "classic"))
    client.wait(frontend.run())
    shown = panel(frontend, "Done: ")
    expect(shown.locator("p").first).to_contain_text(re.compile("(Passed|Failed): .* a plain render"))
    expect_picture(shown)
    assert frontend.api_format()[SAMPLER]["inputs"]["seed"] != seed
    expect(stale).to_have_count(0)

    with page.expect_download() as download:
        page.get_by_role("button", name="Save the untouched image").click()
    plain = saved(client, plain_twin(changed(ONE_NODE, seed=seed)))[0]
    assert same_pixels(Image.open(download.value.path()), plain)

    text_box(frontend, PROMPT).fill("a green cross")
    expect(stale).to_contain_text("Out of date")
    page.mouse.click(*EMPTY_CANVAS)
    recorded = "app.extensionManager.workflow.activeWorkflow.changeTracker.activeState"
    page.wait_for_function(f"JSON.stringify({recorded}).includes('a green cross')")
    page.keyboard.press("Control+z")
    expect(stale).to_have_count(0)
    expect(shown).to_be_visible()


def test_panels_survive_a_subgraph_a_change_of_tab_and_a_reload(frontend, client, seed):
    page, shown = frontend.page, panel(frontend, "Done: ")
    open_on_miniature(frontend, "sd15", seed=seed)
    frontend.set_values(SAMPLER, control_after_generate="fixed")
    client.wait(frontend.run())
    expect(shown).to_be_visible()

    click_title(frontend, AUTO)
    page.get_by_role("button", name="Convert Selection to Subgraph").click()
    expect(shown).to_have_count(0)
    page.evaluate(
        "app.canvas.openSubgraph([...app.rootGraph.subgraphs.values()][0], app.rootGraph.nodes.at(-1))"
    )
    expect(shown).to_be_visible()
    client.wait(frontend.run())
    expect(page.locator(".pico-stale")).to_have_count(0)

    open_on_miniature(frontend, "sd15", keep_tab=True)
    expect(panel(frontend, "Run to see")).to_be_visible()
    page.locator(".workflow-tab").nth(-2).click()
    expect(shown).to_be_visible()
    assert page.evaluate("Object.values(app.nodeOutputs).filter(o => o.pico).flatMap(o => o.images)") == []

    page.reload()
    frontend.wait_until_ready()
    expect_picture(shown)
    expect(page.locator(".pico-stale")).to_have_count(0)


def test_a_click_renders_that_preview(frontend, client):
    page = frontend.page
    open_on_miniature(
        frontend, "staged", stop_early=False, prompt="a {red|green|white} circle and a blue square"
    )
    first = client.wait(frontend.run())
    rows, previews = first[SCORER]["pico"][0]["ranking"], page.locator(".pico-previews button")
    framed = page.locator('.pico-previews [aria-pressed="true"]')
    expect(framed).to_have_text([re.compile("#1 ")])
    assert frontend.api_format()[CANDIDATES]["inputs"]["seed"] != 1

    second = client.wait(frontend.run(previews.nth(2)))
    assert second[TEXT]["text"] == first[TEXT]["text"]
    assert second[SAMPLER]["text"][0].startswith(f"Seed {rows[2]['seed']}\n")
    expect(framed).to_have_text([re.compile("#3 ")])
    expect(previews).to_have_count(3)
    expect_picture(panel(frontend, "there was no search"))
    expect(panel(frontend, f"Seed {rows[2]['seed']}")).to_have_count(2)
    expect(page.locator(".pico-stale")).to_have_count(0)
    file = second[SAVE]["images"][0]["filename"]
    page.wait_for_function(f"file => app.nodeOutputs[{SAVE}]?.images[0].filename == file", arg=file)

    # The image carries the choice, and the page is free to search again.
    workflow = json.loads(client.images(second[SAVE])[0].info["workflow"])
    assert (
        next(n for n in workflow["nodes"] if n["id"] == int(SCORER))["widgets_values"][-1] == rows[2]["seed"]
    )
    assert frontend.api_format()[SCORER]["inputs"]["chosen_seed"] == ""

    page.get_by_text("Seeds and scores").click()
    button = page.locator(".pico-seed").first
    button.click()
    expect(button).to_have_attribute("data-outcome", "copied")
    assert page.evaluate("navigator.clipboard.readText()") == rows[0]["seed"]
    for place in (page.locator(".pico-prompt"), page.locator(".pico-panel thead")):
        colours = place.locator("mark").evaluate_all(
            "all => all.map(m => getComputedStyle(m).backgroundColor)"
        )
        assert colours == [ORANGE, SKY_BLUE]


def test_a_long_prompt_leaves_the_notes_and_the_button_in_view(frontend, client):
    prompt = "😀 a red circle <img src=x onerror=window.ran=1> &amp; a <kbd>blue</kbd> square, no birds"
    prompt += ", masterpiece" * 60
    open_on_miniature(frontend, "role_check", prompt=prompt, steps=1)
    client.wait(frontend.run())
    page, button = frontend.page, frontend.page.get_by_role("button", name="Edit concepts")
    expect(page.locator(".pico-prompt")).to_have_text(prompt)
    expect(page.locator(".pico-panel :is(img, kbd)")).to_have_count(0)
    expect(button).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_text("never boosted: birds")).to_be_in_viewport(ratio=0.9)

    button.click()
    edits = frontend.api_format()[TEXT]["inputs"]["concepts"]
    assert "\n+ red circle" in edits
    shown = (
        "text => [...document.querySelectorAll('textarea:not([readonly])')].some(box => box.value == text)"
    )
    page.wait_for_function(shown, arg=edits)
    page.keyboard.press("Control+z")
    page.wait_for_function(f"text => !({shown})(text)", arg=edits)
    expect(button).to_be_visible()


def test_an_error_shows_its_remedy_and_marks_the_older_results(frontend, client):
    page, error = frontend.page, frontend.page.locator(".pico-error:visible")
    open_on_miniature(frontend, "control_only", steps=2, strength=0)
    client.wait(frontend.run())
    expect_picture(masks := panel(frontend, "Mask 2, blue square"))

    frontend.set_values(SEGMENTER, folder="clipseg-rd64-refined")
    frontend.run()
    expect(error).to_contain_text("Run again when online")
    frontend.set_values(SEGMENTER, folder=MINIATURE["folder"])
    page.mouse.click(*EMPTY_CANVAS)
    expect(masks).to_contain_text("From an earlier run")

    frontend.set_values(CONTROL, masks_for="unicorn")
    frontend.run()
    expect(error).to_contain_text("unicorn")
    expect(panel(frontend, "its strength is 0")).to_have_count(0)
    expect(page.locator(".pico-panel")).to_have_count(3)  # The loader's went with its error.


def test_a_control_that_is_off_under_a_stock_sampler_says_so(either, client):
    open_on_miniature(either, "control_only", steps=2)
    either.set_values(NEGATIVE, text=f"{PROMPT}.")
    either.page.evaluate(
        f"app.graph.getNodeById({NEGATIVE}).connect(0, app.graph.getNodeById({SAMPLER}), 'positive') && 0"
    )
    client.wait(either.run())
    expect(panel(either, "No control: the sampled prompt is not the parsed one")).to_be_visible()


def test_pick_noise_moves_the_frame(either, client):
    open_on_miniature(either, "picking_only", rank=2)
    client.wait(either.run())
    expect(either.page.locator('.pico-previews [aria-pressed="true"]')).to_have_text([re.compile("#2 ")])
    expect(panel(either, "Rank 2: seed")).to_be_visible()


def test_the_check_shows_its_verdict_on_the_picture(either, client):
    open_on_miniature(either, "overnight_batch", prompt="a red circle")
    client.wait(either.run())
    expect_picture(panel(either, "Passed: "))


def test_the_role_nodes_show_their_result_and_fold_their_counts(either, client, base):
    (base / "input" / "captions.txt").write_text("a dog chasing a ball\n")
    open_on_miniature(either, "role_check", prompt="a horse riding a man", steps=1)
    add = """() => {
        const node = app.graph.add(LiteGraph.createNode("PiCoCountCaptions"));
        node.pos = [400, 580];
        node.widgets[0].value = "captions.txt";
    }"""
    either.page.evaluate(add)
    client.wait(either.run())
    expect(panel(either, "Counted 1 caption")).to_be_visible()
    roles = panel(either, "Counted in Visual Genome")
    expect(roles.locator("p").first).to_contain_text("risk", ignore_case=True)
    expect(counts := roles.get_by_text("Counted in")).to_be_hidden()
    roles.locator("summary").click()
    expect(counts).to_be_visible()


@pytest.mark.parametrize(
    "file", [f for f in RELEASED_TEMPLATES if read(f) not in map(read, SHIPPED_TEMPLATES)], ids=label
)
def test_a_template_of_an_earlier_release_gives_its_twin(either, file):
    either.load(read(file))
    assert_gives_its_twin(either, file)


def test_the_saved_file_and_the_saved_png_restore_every_value(either, client, tmp_path):
    open_on_miniature(either, "staged", ratio=1, steps=2, max_concepts=3, percentile=80, strength=0.5)
    either.set_values(CANDIDATES, control_after_generate="fixed")
    image = client.wait(either.run())[SAVE]["images"][0]
    graph, workflow = either.api_format(), either.saved()
    counts = [
        {node["id"]: len(node["widgets_values"]) for node in each["nodes"][1:] if "PiCo" in node["type"]}
        for each in (workflow, read(ROOT / "workflows" / "staged.json"))
    ]
    assert counts[0] == counts[1]

    (tmp_path / "saved.json").write_text(json.dumps(workflow))
    (tmp_path / "image.png").write_bytes(client.get("/view", **image).content)
    for name in ("saved.json", "image.png"):
        either.load(read(SHIPPED_TEMPLATES[0]))
        either.page.locator("#comfy-file-input").set_input_files(tmp_path / name)
        expect(panel(either, "Previewed 1 of 1")).to_be_visible()
        assert either.api_format() == graph


def test_the_help_page_opens(either):
    open_on_miniature(either, "picking_only")
    click_title(either, SCORER)
    either.page.get_by_role("button", name="Node Info").click()
    expect(either.page.get_by_role("heading", name="Settings")).to_be_visible()
    either.page.get_by_role("button", name="Toggle properties panel").click()
    expect(either.page.get_by_role("heading", name="Settings")).to_be_hidden()

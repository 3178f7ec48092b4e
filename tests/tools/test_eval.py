"""The eval command, as a user runs it."""

import json
import shutil
from collections import Counter

import pytest
from safetensors.torch import save_file

from pico.tools.benchmark.prices import full_size_prices
from pico.tools.commands import eval as command
from pico.tools.evaluation.calls import counting
from pico.tools.evaluation.detector import detector_labels
from pico.tools.evaluation.geneval import TASKS
from pico.tools.evaluation.methods import METHODS
from pico.tools.evaluation.own_model import load_models
from pico.tools.evaluation.setting import ModelFiles
from pico.tools.evaluation.summary import summarise
from pico.tools.harness.architectures import checkpoint
from pico.tools.harness.rig import miniature_rig
from pico.tools.miniature import files

PROMISED = {"overall", *TASKS, "cost", "spoilt", "false_pass", "false_alarm"}


def test_the_figures():
    def records(method, seconds, rights, passes):
        rest = {"method": method, "seconds": seconds, "malformed": False, "flawed": False, "unchecked": False}
        tasks = ["single"] * 4 + ["count"]
        return [
            rest | {"task": t, "right": r, "passed": p} for t, r, p in zip(tasks, rights, passes, strict=True)
        ]

    plain = records("plain", 2, [True, True, False, False, False], [False] * 5)
    staged = records("staged", 3, [True, False, True, False, True], [True, True, False, True, True])
    summary = summarise(plain + staged, lambda record: record["seconds"])
    expected = {"overall": 0.75, "single": 0.5, "count": 1, "two": None, "cost": 1.5, "spoilt": 0.5}
    expected |= {"mended": 2 / 3, "false_pass": 1, "false_alarm": 1 / 3}
    assert {name: summary["staged"][name] for name in expected} == expected
    assert summary["staged"]["intervals"]["single"] == pytest.approx([0.15, 0.85], abs=0.001)
    assert summary["plain"]["false_pass"] == 0


def test_the_prices_are_those_of_the_published_architectures():
    sdxl, z_image = full_size_prices("unet"), full_size_prices("turbo")
    assert 100 * sdxl.evaluation + sdxl.decode == pytest.approx(
        686.6, abs=0.1
    )  # `bench --flops`, at 50 steps
    # Two operations a token for each of about 6 billion weights, and attention on top.
    assert 1 < z_image.evaluation / (2 * 6e9 * 4096 / 1e12) < 1.3


@pytest.mark.parametrize(
    ("name", "method", "expected"),
    [
        ("unet", "plain", {"evaluation": 60, "decode": 1}),
        ("unet", "pick_only", {"evaluation": 60 + 2 * 12, "decode": 3, "vision": 3, "query": 10}),
        ("unet", "pruning_1.5x", {"evaluation": 60 + 2 * 14, "decode": 3, "vision": 2, "query": 8}),
        ("turbo", "best_of_4", {"evaluation": 32, "decode": 4, "vision": 4, "query": 16}),
    ],
)
def test_every_call_is_counted(name, method, expected):
    calls = Counter()
    METHODS[method](counting(miniature_rig(name), calls), 0)
    assert +calls == expected


def test_it_gives_every_figure_and_resumes_after_being_killed(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(command.torch, "get_num_threads", lambda: 1)

    def run():
        assert command.main(["--miniature", "turbo", "--pairs", "6", "--json", "--out", str(tmp_path)]) == 0
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    first = run()
    assert set(first) == set(command.USUAL_METHODS) > {"plain", "auto", "staged", "pruning", "oracle_4"}
    assert all(figures.keys() > PROMISED for figures in first.values())
    assert first["plain"]["cost"] == 1 and first["oracle_4"]["cost"] == pytest.approx(4)
    assert first["pruning_1.5x"]["cost"] == pytest.approx(1.5, abs=0.05)
    assert first["oracle_4"]["overall"] >= max(first["plain"]["overall"], first["best_of_4"]["overall"])
    assert (first["staged"]["false_pass"], first["staged"]["false_alarm"]) != (None, None)
    assert run() == first  # The seconds too, so nothing was rendered again.

    (log,) = tmp_path.glob("*.jsonl")
    whole = log.read_text().splitlines()
    log.write_text(log.read_text()[:-100])
    assert run()["staged"]["overall"] == first["staged"]["overall"]
    assert len(log.read_text().splitlines()) == len(whole) + 1


@pytest.fixture(scope="module")
def model_files(tmp_path_factory):
    """SD 1.5 with random weights, in three files."""
    folder, weights = tmp_path_factory.mktemp("model"), checkpoint("SD15", encoders={})
    for name, prefix in [
        ("model", "model.diffusion_model."),
        ("encoder", "cond_stage_model.transformer."),
        ("vae", "first_stage_model."),
    ]:
        own = {key.removeprefix(prefix): w.clone() for key, w in weights.items() if key.startswith(prefix)}
        save_file(own, folder / f"{name}.safetensors")
    yield [folder / f"{name}.safetensors" for name in ("model", "encoder", "vae")]
    shutil.rmtree(folder)


def test_separate_files_and_genevals_prompts_give_one_page(model_files, tmp_path, capsys):
    try:
        detector_labels()
    except OSError as error:
        pytest.skip(f"The detector could not be downloaded: {error}")
    records = [
        {"prompt": "a cat <script>alert(1)</script>", "include": [{"class": "cat", "count": 1}]},
        {"prompt": "a dragon", "include": [{"class": "dragon", "count": 1}]},
    ]
    (tmp_path / "prompts.jsonl").write_text("\n".join(map(json.dumps, records)))
    given = dict(zip(("--checkpoint", "--encoder", "--vae"), model_files, strict=True))
    given |= {"--prompts": tmp_path / "prompts.jsonl", "--segmenter": files.WEIGHTS / files.SEGMENTER}
    given |= {"--size": 64, "--steps": 2, "--ratio": 2, "--methods": "staged", "--out": tmp_path}
    assert command.main([*(str(word) for pair in given.items() for word in pair), "--json"]) == 0

    output = capsys.readouterr()
    figures = json.loads(output.out.splitlines()[-1])["staged"]
    assert (figures["single"], figures["count"], figures["images"]) == (0, None, 1)
    assert "'a dragon'" in output.err
    page = next(tmp_path.glob("*.html")).read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page
    assert page.count("data:image/jpeg") == 2 and "model.safetensors" in page
    assert str(model_files[0].parent) not in page


def test_a_missing_or_wrong_model_file_is_named(model_files):
    model, encoder, vae = model_files
    for given, message in [
        (ModelFiles(model), "holds no text encoder"),
        (ModelFiles(model, (encoder,)), "holds no VAE"),
        (ModelFiles(model, (encoder,), vae=encoder), "encoder.safetensors as a VAE"),
        (ModelFiles(vae), "vae.safetensors as a checkpoint"),
    ]:
        with pytest.raises(ValueError, match=message):
            load_models(given)


@pytest.mark.parametrize(
    ("content", "message"), [(b"\r\n \r\n", "holds no prompts"), ("a café".encode("utf-16"), "is not UTF-8")]
)
def test_an_unusable_prompt_file_is_named(tmp_path, capsys, content, message):
    file = tmp_path / "prompts.txt"
    file.write_bytes(content)
    assert command.main(["--checkpoint", str(file), "--prompts", str(file), "--out", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err

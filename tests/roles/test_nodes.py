import shutil

import comfy.model_management
import comfy.utils
import folder_paths
import psutil
import pytest
import torch

from pico.nodes.count_captions import CountCaptions
from pico.nodes.extension import NODES
from pico.nodes.host.roles import files as role_files
from pico.nodes.role_check import RoleCheck
from pico.pico_core.roles.study.fit import fit_partitions, save_fit
from pico.pico_core.roles.study.regression import Observation
from pico.pico_core.roles.table import Counts, load_table
from pico.pico_core.roles.triads import Triad

FLIPPED, DEFAULT = "a ball chasing a dog", "a dog chasing a ball"


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.setattr(folder_paths, "input_directory", str(tmp_path / "input"))
    monkeypatch.setattr(folder_paths, "models_dir", str(tmp_path / "models"))
    monkeypatch.setattr(folder_paths, "folder_names_and_paths", dict(folder_paths.folder_names_and_paths))
    for kind in (role_files.TABLES, role_files.FITS):
        folder_paths.folder_names_and_paths.pop(kind, None)


@pytest.fixture
def lora(tmp_path):
    folder = tmp_path / "input" / "sets" / "my lora"
    folder.mkdir(parents=True)
    for index in range(6):
        (folder / f"{index}.txt").write_text(f"ohwx, {FLIPPED}")
    return folder


def check(rig, prompt, **inputs):
    return RoleCheck.execute(rig.but(prompt=prompt).concepts, **inputs)


@pytest.mark.parametrize(
    ("node", "order"),
    [
        (CountCaptions, "sources name column kind"),
        (RoleCheck, "concepts table negative_prompt counts fit reverse_until"),
    ],
)
def test_inputs_keep_their_places_and_have_tooltips(node, order):
    schema = node.define_schema()
    assert node in NODES
    assert [each.id for each in schema.inputs][: len(order.split())] == order.split()
    assert all(each.tooltip for each in [*schema.inputs, *schema.outputs])


def test_a_loras_captions_change_the_verdict(rig, lora):
    counts, report = CountCaptions.execute(' "sets\\my lora" \n', "mine").args
    assert "6 × ball → chase → dog" in report
    assert "mine.json" in RoleCheck.define_schema().inputs[1].options
    assert check(rig, FLIPPED)[1] == "high"
    assert check(rig, FLIPPED, counts=counts)[1] == check(rig, FLIPPED, table="mine.json")[1] == "low"


def test_counting_again_notices_edits_and_keeps_the_earlier_table(lora, tmp_path):
    before = CountCaptions.fingerprint_inputs("sets", "mine")
    CountCaptions.execute("sets", "mine")
    assert "mine.json" in CountCaptions.execute("sets", "mine")[1]
    assert CountCaptions.fingerprint_inputs("sets", "mine") == before
    (lora / "0.txt").write_text("a cat eating a fish")
    assert CountCaptions.fingerprint_inputs("sets", "mine") != before
    assert "mine_2.json" in CountCaptions.execute("sets", "mine")[1]
    assert load_table(tmp_path / "models/role_counts/mine.json").triads.total() == 6


def test_tables_among_the_sources_are_added(lora, frozen_file):
    shutil.copy(frozen_file, lora.parent / "shard.json")
    counts = CountCaptions.execute("sets/my lora\nsets/shard.json", "sum")[0]
    assert (counts.captions, counts.triads[Triad("ball", "chase", "dog")]) == (126, 7)


@pytest.mark.parametrize(
    ("sources", "name", "message"),
    [
        ("", "a", "Name a folder"),
        ("../secret.txt", "a", "outside ComfyUI's input folder"),
        ("{outside}", "a", "outside ComfyUI's input folder"),
        ("sets", "../a", "cannot name a table"),
        ("crêpes", "a", "There is no file or folder .*crêpes"),
    ],
)
def test_bad_paths_are_refused(lora, tmp_path, sources, name, message):
    (tmp_path / "secret.txt").write_text(DEFAULT)
    with pytest.raises(ValueError, match=message):
        CountCaptions.execute(sources.format(outside=tmp_path / "secret.txt"), name)
    assert not (tmp_path / "models").exists()


def test_cancel_stops_the_count(lora, tmp_path, monkeypatch):
    def cancel(value, *_, **__):
        shown.append(value)
        comfy.model_management.interrupt_current_processing()

    shown, children = [], psutil.Process().children()
    (lora / "many.csv").write_text("caption\n" + f"{DEFAULT}\n" * 100_000)
    monkeypatch.setattr(comfy.utils, "PROGRESS_BAR_HOOK", cancel)
    with pytest.raises(comfy.model_management.InterruptProcessingException):
        CountCaptions.execute("sets/my lora/many.csv", "a")
    assert 0 < shown[0] < 100
    assert set(psutil.Process().children()) <= set(children)
    assert not (tmp_path / "models").exists()


def test_the_reversed_conditioning_is_that_of_clip_text_encode(rig):
    output = check(rig, "a red ball chasing a blue dog")
    assert output[2] == "a blue dog chasing a red ball"
    assert torch.equal(output[3][0][0], rig.encode(output[2])[0][0])
    assert not torch.equal(output[3][0][0], rig.encode("a red ball chasing a blue dog")[0][0])


def test_a_risky_prompts_negative_has_the_reverse_early_and_the_users_words_throughout(rig):
    (early, first), (late, second) = check(rig, FLIPPED, negative_prompt="green", reverse_until=0.4)[4]
    assert torch.equal(early, rig.encode(f"{DEFAULT}, green")[0][0])
    assert torch.equal(late, rig.encode("green")[0][0])
    assert first["end_percent"] == second["start_percent"] == 0.4


@pytest.mark.parametrize(("prompt", "until"), [("a man riding a horse", 0.3), ("a cat", 0.3), (FLIPPED, 0)])
def test_otherwise_the_negative_is_that_of_clip_text_encode(rig, prompt, until):
    [(encoded, options)] = check(rig, prompt, negative_prompt="green", reverse_until=until)[4]
    [(stock, stock_options)] = rig.encode("green")
    assert torch.equal(encoded, stock)
    assert options.keys() == stock_options.keys()


def test_a_fit_predicts_only_with_its_own_table(rig, frozen, tmp_path):
    observations = [Observation(Counts(n, 0, 0, 0, 0, 0, 0), 0.6) for n in range(1, 12)]
    save_fit(fit_partitions(observations, frozen.fingerprint), tmp_path / "models/role_fits/mine.json")
    assert "Predicted alignment 0.60" in check(rig, DEFAULT, counts=frozen, fit="mine.json")[0]
    assert "Predicted" not in check(rig, DEFAULT, counts=frozen)[0]
    with pytest.raises(ValueError, match="another table"):
        check(rig, DEFAULT, fit="mine.json")


def test_a_table_is_chosen_by_name_and_never_by_path(rig, frozen_file):
    with pytest.raises(FileNotFoundError, match="models/role_counts"):
        check(rig, DEFAULT, table=str(frozen_file))

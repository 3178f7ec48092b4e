import re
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
from pico.nodes.host.roles.warning import role_warning
from pico.nodes.role_check import RoleCheck
from pico.pico_core.parsing.parser import parse
from pico.pico_core.roles.study.fit import fit_partitions, save_fit
from pico.pico_core.roles.study.regression import Observation
from pico.pico_core.roles.table import Counts, load_table, shipped_table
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


def test_count_captions_shows_the_result_first(lora):
    (lora / "README.txt").write_text("Hello")
    output = CountCaptions.execute("sets", "mine")
    [panel] = output.ui["pico"]
    counted, saved, left_out = (line["text"] for line in panel["lines"])
    assert counted == "Counted 6 captions with 6 actions, 1 distinct."
    assert saved.startswith("Saved as role_counts/mine.json. Connect counts")
    assert "README.txt" in left_out
    assert panel["details"] == [{"summary": "Counts", "lines": ["6 × ball → chase → dog"]}]
    assert output.ui["text"] == [output[1]]


def test_a_recount_takes_its_name_back_and_keeps_the_earlier_table(rig, lora, tmp_path):
    before = CountCaptions.fingerprint_inputs("sets", "mine")
    CountCaptions.execute("sets", "mine")
    assert "earlier" not in CountCaptions.execute("sets", "mine")[1]
    assert CountCaptions.fingerprint_inputs("sets", "mine") == before
    assert check(rig, FLIPPED, table="mine.json")[1] == "low"
    for file in lora.iterdir():
        file.write_text(DEFAULT)
    assert CountCaptions.fingerprint_inputs("sets", "mine") != before
    assert "earlier/mine.json" in CountCaptions.execute("sets", "mine")[1]
    assert check(rig, FLIPPED, table="mine.json")[1] == "high"
    assert load_table(tmp_path / "models/role_counts/earlier/mine.json").triads == {
        ("ball", "chase", "dog"): 6
    }


def test_a_table_of_other_captions_keeps_its_name(lora, frozen_file, tmp_path):
    (saved := tmp_path / "models/role_counts").mkdir(parents=True)
    shutil.copy(frozen_file, saved / "mine.json")
    (saved / "mine_2.json").write_text("damaged")
    (lora.parent / "other.txt").write_text(DEFAULT)
    CountCaptions.execute("sets/my lora", "mine")
    report = CountCaptions.execute("sets/other.txt", "mine")[1]
    assert "Saved as role_counts/mine_4.json" in report
    assert "mine.json keeps its old counts" in report
    assert (saved / "mine.json").read_bytes() == frozen_file.read_bytes()
    assert (saved / "mine_2.json").read_text() == "damaged"
    assert load_table(saved / "mine_3.json").captions == 6


def test_deleting_the_saved_table_runs_the_node_again_once(lora, tmp_path):
    seen = [CountCaptions.fingerprint_inputs("sets", "mine")]
    for _ in range(2):
        CountCaptions.execute("sets", "mine")
        assert CountCaptions.fingerprint_inputs("sets", "mine") == seen[-1]
        (tmp_path / "models/role_counts/mine.json").unlink()
        seen.append(CountCaptions.fingerprint_inputs("sets", "mine"))
    assert len(set(seen)) == 3


@pytest.mark.parametrize(("link", "target"), [("more.csv", "private/a.csv"), ("more", "private")])
def test_a_link_out_of_the_input_folder_is_not_followed(lora, tmp_path, link, target):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/a.csv").write_text("my diary")
    (lora / link).symlink_to(tmp_path / target)
    for source in ("sets", f"sets/my lora/{link}"):
        with pytest.raises(ValueError, match=rf"{link} .*outside") as caught:
            CountCaptions.execute(source, "a", kind="csv")
        assert "diary" not in str(caught.value)


def test_a_models_folder_that_cannot_be_written_is_noticed_before_counting(lora, tmp_path):
    (tmp_path / "models").touch()
    (lora / "0.txt").write_bytes(b"\xff")
    with pytest.raises(OSError, match="Nothing can be saved in"):
        CountCaptions.execute("sets", "a")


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
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        CountCaptions.execute(sources.format(outside=tmp_path / "secret.txt"), name)
    assert not (tmp_path / "models").exists()


@pytest.mark.parametrize("caption", [DEFAULT, ""])
def test_the_count_runs_in_this_process_and_cancel_stops_it(lora, tmp_path, monkeypatch, caption):
    def cancel(value, *_, **__):
        shown.append(value)
        assert set(psutil.Process().children()) <= children
        comfy.model_management.interrupt_current_processing()

    shown, children = [], set(psutil.Process().children())
    (lora / "many.csv").write_text("id,caption\n" + f"1,{caption}\n" * 200_000)
    monkeypatch.setattr(comfy.utils, "PROGRESS_BAR_HOOK", cancel)
    with pytest.raises(comfy.model_management.InterruptProcessingException):
        CountCaptions.execute("sets/my lora/many.csv", "a")
    assert 0 < shown[0] < 300
    assert list((tmp_path / "models/role_counts").iterdir()) == []


def test_role_check_shows_the_risk_what_it_did_and_what_to_try(rig):
    output = check(rig, f"{FLIPPED}, oil painting")
    [panel] = output.ui["pico"]
    risk, action, remedy = (line["text"] for line in panel["lines"])
    assert risk.startswith('High risk. Captions rarely show "ball" doing anything')
    assert action.startswith(f'PiCo added "{DEFAULT}" to the negative output for the first 30% of the run.')
    assert remedy.startswith("Try: ")
    [fold] = panel["details"]
    assert fold["summary"] == "Counts"
    assert '"ball" acts in 1 and is acted on in 232.' in fold["lines"]
    assert output.ui["text"] == [output[0]]
    assert output[0].startswith(risk)
    assert not re.search("SVO|Sxx|triad", output[0])


def test_the_warning_needs_strong_evidence():
    assert "may come out reversed" in role_warning(parse(FLIPPED))
    assert role_warning(parse("a nurse helping a man")) is None
    assert role_warning(parse("a ball hitting a window")) is None


def test_a_prompt_with_no_action_opens_no_table():
    shipped_table.cache_clear()
    assert role_warning(parse("a red apple and a green hat")) is None
    assert shipped_table.cache_info().misses == 0


def test_the_reversed_conditioning_is_that_of_clip_text_encode(rig):
    output = check(rig, "a red ball chasing a blue dog")
    assert output[2] == "a blue dog chasing a red ball"
    assert torch.equal(output[3][0][0], rig.encode(output[2])[0][0])
    assert not torch.equal(output[3][0][0], rig.encode("a red ball chasing a blue dog")[0][0])


def test_a_risky_prompts_negative_has_the_reverse_early_and_the_users_words_throughout(rig):
    prompt = "a red ball chasing a blue dog, masterpiece"
    (early, first), (late, second) = check(rig, prompt, negative_prompt="green", reverse_until=0.4)[4]
    assert torch.equal(early, rig.encode(f"{DEFAULT}, green")[0][0])
    assert torch.equal(late, rig.encode("green")[0][0])
    assert first["end_percent"] == second["start_percent"] == 0.4


@pytest.mark.parametrize(
    ("prompt", "until"),
    [("a man riding a horse", 0.3), ("a cat", 0.3), ("a ball hitting a window", 0.3), (FLIPPED, 0)],
)
def test_otherwise_the_negative_is_that_of_clip_text_encode(rig, prompt, until):
    output = check(rig, prompt, negative_prompt="green", reverse_until=until)
    assert "Your negative prompt is unchanged" in output[0]
    [(encoded, options)] = output[4]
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

"""The eval command, as a user runs it."""

import json

import pytest

from pico.tools.commands import eval as command
from pico.tools.evaluation.summary import summarise


def test_rates_and_wilsons_interval():
    costs = {"method": "plain", "named": 2, "malformed": 0, "duplicates": 0, "evaluations": 100, "seconds": 1}
    figures = summarise([costs | {"right": right} for right in [2] * 5 + [1] * 3 + [0] * 2])["plain"]
    assert [figures[rate] for rate in ("both", "one", "none")] == [0.5, 0.3, 0.2]
    assert figures["intervals"]["both"] == pytest.approx([0.2366, 0.7634])


def test_it_counts_each_methods_evaluations_draws_and_resumes(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(command.torch, "get_num_threads", lambda: 1)
    arguments = ["--pairs", "2", "--triples", "0", "--steps", "4", "--json", "--out", str(tmp_path)]

    def run():
        assert command.main(arguments) == 0
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    first = run()
    assert {method: figures["evaluations"] for method, figures in first.items()} == {
        "plain": 8,
        "pick_only": 8 + 11 * 4,
        "control_only": 8,
        "default": 8 + 11 * 4,
        "paper": 8 + 10 * 3 * 10,
        "best_of_4": 4 * 8,
        "pruning": 2 * (8 + 4 + 2 * 2),
    }
    assert len(list(tmp_path.glob("*.png"))) == 1
    assert run() == first  # The seconds too, so nothing was rendered again.


@pytest.mark.parametrize(
    ("content", "message"), [(b"\r\n \r\n", "holds no prompts"), ("a café".encode("utf-16"), "is not UTF-8")]
)
def test_an_unusable_prompt_file_is_named(tmp_path, capsys, content, message):
    file = tmp_path / "prompts.txt"
    file.write_bytes(content)
    assert command.main(["--checkpoint", str(file), "--prompts", str(file), "--out", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err

"""A fit and a sheet as version 1 wrote them, with the built-in table. The sheet's ratings are made up."""

import json

import pytest

from pico.pico_core.parsing.parser import parse
from pico.pico_core.roles.check import check_roles
from pico.pico_core.roles.study.fit import load_fit, save_fit
from pico.pico_core.roles.study.ratings import read_ratings
from pico.pico_core.roles.table import shipped_table
from pico.tools.environment import ROOT

FIT, SHEET = (ROOT / "tests/frozen/roles/1" / name for name in ("fit.json", "ratings.csv"))


def test_the_fit_opens_whole(tmp_path):
    save_fit(load_fit(FIT), tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(FIT.read_bytes())


@pytest.mark.parametrize(
    ("prompt", "alignment", "partition"),
    [("a man riding a horse", 0.687501, "forward"), ("a horse riding a man", 0.391931, "backward")],
)
def test_the_fit_predicts_what_it_did(prompt, alignment, partition):
    [finding] = check_roles(parse(prompt), shipped_table(), load_fit(FIT)).findings
    assert finding.prediction == (pytest.approx(alignment, abs=1e-6), partition, False)


def test_the_sheet_opens_whole():
    ratings = read_ratings(SHEET, shipped_table())
    assert (len(ratings.scores), ratings.unrated, ratings.unread) == (229, 2, [])
    assert ratings.scores[:5] == [
        *((("man", "wear", "shirt"), score) for score in (5, 5, 3, 5)),
        (("shirt", "wear", "man"), 3),
    ]


def test_the_sheet_gives_the_fit_that_it_did(run, tmp_path):
    assert run("fit", SHEET, "--out", tmp_path / "fit.json")[0] == 0
    assert load_fit(tmp_path / "fit.json").report() == load_fit(FIT).report()

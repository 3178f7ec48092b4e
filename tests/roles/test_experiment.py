import csv
import math
import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
import statsmodels.api as sm
from PIL import Image

from pico.pico_core.roles.study.fit import fit_partitions, load_fit, save_fit
from pico.pico_core.roles.study.prompts import study_prompt
from pico.pico_core.roles.study.ratings import read_ratings
from pico.pico_core.roles.study.regression import Observation, regress
from pico.pico_core.roles.table import SHIPPED, Counts, Table, load_table, save_table
from pico.pico_core.roles.triads import Triad, caption_triads

PLANTED = {
    "intercept": 0.4,
    "SVO": 0.12,
    "OVS": -0.05,
    "Sxx": 0.06,
    "xVx": 0.0,
    "xxO": 0.03,
    "Oxx": -0.02,
    "xxS": -0.07,
}
NOUNS = ["dog", "cat", "owl", "fox", "cow", "pig", "boy", "girl", "ball", "box", "kite", "apple"]
TRIADS = [Triad(a, verb, b) for a, b in permutations(NOUNS, 2) for verb in ("chase", "ride", "hit", "pull")]
MEMBERS = {
    "forward": lambda c: c.SVO > 0 and c.OVS == 0,
    "backward": lambda c: c.SVO == 0 and c.OVS > 0,
    "default": lambda c: c.SVO > c.OVS > 0,
    "flipped": lambda c: c.OVS > c.SVO > 0,
    "all": lambda c: True,
}


def planted(counts):
    return PLANTED["intercept"] + sum(
        PLANTED[term] * math.log10(n + 1) for term, n in counts._asdict().items()
    )


@pytest.fixture(scope="module")
def table():
    rng = random.Random(0)
    return Table(+Counter({triad: int(10 ** rng.uniform(-1.5, 3)) for triad in TRIADS}), captions=1)


def observe(table, noise):
    rng = random.Random(1)
    return [Observation(c, planted(c) + rng.gauss(0, noise)) for c in map(table.counts, TRIADS * 5)]


def test_each_partition_recovers_planted_coefficients(table):
    fit = fit_partitions(observe(table, noise=0), table.fingerprint)
    absent = {"forward": "OVS", "backward": "SVO"}
    for name in MEMBERS:
        estimates = {term: c.estimate for term, c in fit.partitions[name].coefficients.items()}
        assert estimates == pytest.approx(
            {t: b for t, b in PLANTED.items() if t != absent.get(name)}, abs=1e-9
        )


@pytest.mark.parametrize("name", MEMBERS)
def test_the_fit_agrees_with_statsmodels(table, name):
    observations = observe(table, noise=0.2)
    ours = fit_partitions(observations, table.fingerprint).partitions[name]
    counts, alignment = map(np.array, zip(*(o for o in observations if MEMBERS[name](o.counts)), strict=True))
    theirs = sm.OLS(alignment, sm.add_constant(np.log10(counts[:, counts.any(axis=0)] + 1))).fit()
    expected = np.column_stack([theirs.params, theirs.bse, theirs.pvalues])
    np.testing.assert_allclose(list(ours.coefficients.values()), expected, rtol=1e-7)
    assert ours.ratings == theirs.nobs


def test_terms_that_the_ratings_cannot_tell_apart_are_left_out():
    observations = [Observation(Counts(n, 0, n, 50, n * n % 7, 0, 0), n % 3 / 2) for n in range(1, 20)]
    assert list(regress(observations).coefficients) == ["intercept", "SVO", "xxO"]
    assert regress(observations[:8] * 5) is None


def test_success_starts_at_three_quarters():
    observations = [Observation(Counts(n, *[0] * 6), n / 12) for n in range(1, 13)]
    assert regress(observations).success == pytest.approx(4 / 12)


def test_a_saved_fit_predicts_with_the_triads_partition(table, tmp_path):
    save_fit(fit_partitions(observe(table, noise=0), table.fingerprint), tmp_path / "fit.json")
    fit = load_fit(tmp_path / "fit.json")
    flipped = next(filter(MEMBERS["flipped"], map(table.counts, TRIADS)))
    assert fit.predict(flipped) == (pytest.approx(planted(flipped)), "flipped", False)
    assert fit.predict(Counts(0, 0, 0, 0, 0, 0, 0)) == (pytest.approx(0.4), "all", True)
    assert fit.predict(Counts(10**9, 0, 0, 0, 0, 0, 0)) == (1, "forward", True)


def test_prompts_follow_the_template_and_parse_back():
    triad = Triad("astronaut", "ride", "unicorn")
    assert study_prompt(triad) == "A photograph of an astronaut riding a unicorn."
    assert caption_triads(study_prompt(triad.reversed())) == {triad.reversed()}


def test_the_sheet_pairs_each_default_with_its_flip_and_is_never_overwritten(run, tmp_path):
    sheet, shipped = tmp_path / "sheet.csv", load_table(SHIPPED)
    run("prompts", "--pairs", 20, "--out", sheet)
    rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines()))[1:]
    triads = [Triad(*row[:3]) for row in rows]
    assert [row[3] for row in rows] == ["default", "flipped"] * 20
    assert triads[1::2] == [triad.reversed() for triad in triads[::2]]
    assert all(shipped.triads[triad] > shipped.triads[triad.reversed()] for triad in triads[::2])
    assert sum(shipped.triads[triad] >= 10 for triad in triads) >= 5
    assert run("prompts", "--out", sheet)[0] == 1
    assert len(sheet.read_bytes().splitlines()) == 41


def test_from_prompts_through_ratings_to_a_fit_and_a_plot(run, table, tmp_path):
    save_table(table, counts := tmp_path / "table.json")
    run("prompts", "--table", counts, "--pairs", 1000, "--out", sheet := tmp_path / "sheet.csv")
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    rng = random.Random(0)
    for row in rows:  # Rounding at random keeps the mean.
        row[5:] = [int(1 + 4 * planted(table.counts(Triad(*row[:3]))) + rng.random()) for _ in range(5)]
    with sheet.open("w", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows([header, *rows])

    status, printed = run("fit", sheet, "--table", counts, "--out", tmp_path / "fit.json")
    assert status == 0, printed
    fitted = load_fit(tmp_path / "fit.json").partitions["all"]
    assert fitted.ratings == 5 * len(rows)
    assert all(abs(c.estimate - PLANTED[t]) < 3 * c.standard_error for t, c in fitted.coefficients.items())
    assert fitted.coefficients["SVO"].standard_error < 0.005
    assert Image.open(tmp_path / "fit.json.png").width > 1000


def test_ratings_as_people_type_them(frozen, tmp_path):
    (file := tmp_path / "ratings.csv").write_text(
        "Batch 1\n\nSubject;Verb;Object;Rating 1;Rating 2\nDogs; chasing ;balls;4,5;N/A\nball;chase;dog;;\n"
    )
    assert read_ratings(file, frozen)[:2] == ([(Triad("dog", "chase", "ball"), 4.5)], 1)


def test_every_raters_column_is_read_and_the_others_are_named(frozen, tmp_path):
    (file := tmp_path / "ratings.csv").write_text(
        "subject,verb,object,rating_1,rating_anna,Bo's rating,Rating (Cy),rating_mean,rating_notes,dan\n"
        "dog,chase,ball,1,2,3,4,2.5,blurry,5\n"
    )
    ratings = read_ratings(file, frozen)
    assert [score for _, score in ratings.scores] == [1, 2, 3, 4]
    assert ratings.unread == ["rating_mean", "rating_notes", "dan"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("dog,chase,ball,0.75", "line 2: the rating '0.75' is not a number from 1 to 5"),
        ("dog,chase,ball,7", "from 1 to 5"),
        ("dog,,ball,3", "one word each"),
        ("dog,chase,ball,", "no row has a rating"),
        ("dog,chase,ball,3", "at least 9 triads"),
    ],
)
def test_bad_ratings_are_named(run, tmp_path, row, message):
    (tmp_path / "ratings.csv").write_text(f"subject,verb,object,rating\n{row}\n")
    status, printed = run("fit", tmp_path / "ratings.csv", "--out", tmp_path / "fit.json")
    assert status == 1
    assert message in printed
    assert not (tmp_path / "fit.json").exists()

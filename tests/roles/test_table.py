import json
import os
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.roles.captions.counting import count_captions
from pico.pico_core.roles.table import SHIPPED, Counts, Table, load_table, merge, save_table, serialise
from pico.pico_core.roles.triads import Triad, caption_triads

NOUNS = st.sampled_from(["dog", "cats", "man", "ball"])
CAPTIONS = st.builds("the {} {} the {}".format, NOUNS, st.sampled_from(["chasing", "held", "near"]), NOUNS)


def test_a_version_1_table_opens_with_the_same_counts(frozen):
    assert frozen.counts(Triad("ball", "chase", "dog")) == Counts(
        SVO=1, OVS=40, Sxx=1, xVx=54, xxO=8, Oxx=57, xxS=57
    )
    assert frozen.counts(Triad("boy", "eat", "crêpe")) == Counts(3, 0, 20, 14, 3, 0, 0)
    assert frozen.counts(Triad("cat", "kick", "dog")) == Counts(0, 0, 7, 17, 8, 57, 6)
    assert (frozen.captions, frozen.skipped, frozen.fingerprint) == (120, 2, "9111fb97bf67f33c")


def test_a_saved_table_opens_unchanged(frozen, tmp_path):
    for table in (frozen, Table()):
        save_table(table, tmp_path / "table.json")
        assert load_table(tmp_path / "table.json") == table


@given(st.lists(st.lists(CAPTIONS | st.just("(" * 40 + "dog" + ")" * 40), max_size=6), max_size=4))
def test_merged_shards_equal_one_count(shards):
    whole = count_captions(caption for shard in shards for caption in shard)
    assert serialise(merge(map(count_captions, reversed(shards)))) == serialise(whole)
    assert whole.captions + whole.skipped == sum(map(len, shards))


def test_the_shipped_table_has_its_credit():
    table = load_table(SHIPPED)
    assert table.captions == 40_369
    assert "Visual Genome" in min(table.credits)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "Update PiCo"),
        ({"format": "workflow"}, "not a count table"),
        ({"captions": None}, "damaged"),
        ({"triads": [["dog", "chase", "ball", -1]]}, "damaged"),
        ({"triads": [["=cmd()", "chase", "ball", 1]]}, "damaged"),
        ({"triads": [["a;=1", "chase", "ball", 1]]}, "damaged"),
    ],
)
def test_a_bad_table_is_refused(frozen_file, tmp_path, change, message):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(frozen_file.read_text()) | change))
    with pytest.raises(ValueError, match=message):
        load_table(tmp_path / "bad.json")


def test_a_table_that_was_cut_short_is_refused(frozen_file, tmp_path):
    (tmp_path / "cut.json").write_bytes(frozen_file.read_bytes()[:-30])
    with pytest.raises(ValueError, match="not a whole count table"):
        load_table(tmp_path / "cut.json")


def test_a_failed_write_leaves_the_old_table(frozen, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError("No space left on device")

    save_table(frozen, tmp_path / "table.json")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        save_table(Table(), tmp_path / "table.json")
    assert list(map(load_table, tmp_path.iterdir())) == [frozen]


@pytest.mark.parametrize(
    ("stored", "typed"), [("wive", "wives"), ("wive", "wife"), ("jean", "jeans"), ("browny", "brownies")]
)
def test_a_stored_table_answers_under_the_lemmas_that_it_was_counted_with(stored, typed):
    table = Table(Counter({Triad("man", "hold", stored): 3}))
    [triad] = caption_triads(f"a man holding his {typed}")
    assert table.counts(triad).SVO == table.counts(triad).xxO == 3

import json
import shutil
import subprocess
import sys
from collections import Counter

import psutil
import pyarrow
import pytest
from pyarrow import parquet

from pico.pico_core.roles.captions import counting
from pico.pico_core.roles.captions.sources import Batch
from pico.pico_core.roles.table import load_table
from pico.pico_core.roles.triads import Triad
from pico.tools.environment import ROOT

CAPTIONS = ["a dog, chasing a ball", 'a "happy" dog chases a ball', "a girl eating a crêpe", "a blue sky"]
EXPECTED = Counter({Triad("dog", "chase", "ball"): 2, Triad("girl", "eat", "crêpe"): 1})
QUOTED = ['"{}"'.format(caption.replace('"', '""')) for caption in CAPTIONS]
FILES = {
    "plain.csv": "id,caption\n" + "".join(f"1,{cell}\n" for cell in QUOTED),
    "excel.CSV": "\ufeffsep=;\r\nMy captions;;\r\n;;\r\n Text ;id;\r\n"
    + "".join(f"{cell};1;\r\n;;\r\n" for cell in QUOTED),
    "joined.tsv": "".join(f"url\tTEXT\nx\t{caption}\n" for caption in CAPTIONS),
    "one_column.csv": "\r".join(["prompt", *CAPTIONS]),
    "list.txt": "\n\n".join(CAPTIONS),
    "metadata.jsonl": "\ufeff" + "\r\n\r\n".join(json.dumps({"Text": text}) for text in [*CAPTIONS, None]),
    "several.jsonl": json.dumps({"file_name": "a.png", "captions": CAPTIONS}),
}


@pytest.fixture
def count(run, tmp_path):
    def count(*arguments):
        status, printed = run("count", *arguments, "--out", tmp_path / "out.json")
        assert status == 0, printed
        table = load_table(tmp_path / "out.json")
        return table.triads, table.captions

    return count


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them_count_alike(count, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert count(tmp_path / name) == (EXPECTED, 4)


def test_a_folder_of_parquet_shards(count, tmp_path):
    for index, texts in enumerate([CAPTIONS[:3], [None, CAPTIONS[3]]]):
        shard = pyarrow.table({"URL": ["x"] * len(texts), "TEXT": texts})
        parquet.write_table(shard, tmp_path / f"part-{index}.snappy.parquet", row_group_size=2)
    assert count(tmp_path) == (EXPECTED, 4)


def test_a_lora_folder(count, run, tmp_path):
    folder = tmp_path / "lora" / "10_ohwx dog"
    folder.mkdir(parents=True)
    for index, caption in enumerate([*CAPTIONS, ""]):
        (folder / f"{index}.txt").write_text(caption + "\r\n", "utf-8-sig")
        (folder / f"{index}.png").write_bytes(b"\x89PNG")
        (folder / f"._{index}.txt").write_bytes(b"\x00\x05\x16\x07\xff")
    assert count(folder.parent) == (EXPECTED, 4)

    (folder / "metadata.jsonl").write_text('{"text": "a cat eating a fish"}')
    status, printed = run("count", folder, "--out", tmp_path / "mixed.json")
    assert status == 1
    assert "Set kind to" in printed
    assert count(folder, "--kind", "txt") == (EXPECTED, 4)


def test_the_named_column_is_counted(count, tmp_path):
    (tmp_path / "a.csv").write_text("caption,Alt Text\na cat eating a fish,a dog chasing a ball\n")
    assert count(tmp_path / "a.csv", "--column", "alt text") == ({Triad("dog", "chase", "ball"): 1}, 1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"id,alt\n1,a dog\n", "begins 'id,alt'"),
        ("a.csv", b"caption,text\na,b\n", "could be in caption or text"),
        ("a.csv", b"id,caption\n1,a dog\n2,a dog, a ball\n", "line 3 has 3 cells"),
        ("a.csv", b'id,caption\n1,"a dog\n2,a cat\n', "line 2: unexpected end"),
        ("a.csv", b"id,caption\n1,\n", "nothing to count"),
        ("a.csv", "caption\ncrêpe".encode("cp1252"), "Save it as UTF-8"),
        ("a.txt", "a dog".encode("utf-16"), "Save it as UTF-8"),
        ("a.jsonl", b'{"text": "a dog"}\n{"text": "a', "line 2 is not JSON"),
        ("a.jsonl", b'{"text": "a dog"}\n{"alt": "a"}', "line 2: expected a column"),
        ("a.jsonl", b'{"text": 7}', "should be text"),
        ("a.parquet", b"not parquet at all", "a.parquet"),
        ("a.xlsx", b"PK", "no caption file"),
    ],
)
def test_bad_input_is_named_and_the_old_table_stays(run, frozen_file, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    out = shutil.copy(frozen_file, tmp_path / "out.json")
    status, printed = run("count", tmp_path / name, "--out", out)
    assert status == 1
    assert message in printed
    assert out.read_bytes() == frozen_file.read_bytes()


def test_captions_are_neither_overwritten_nor_counted_twice(run, frozen_file, tmp_path):
    (source := tmp_path / "a.txt").write_text("a dog chasing a ball")
    assert "left alone" in run("count", source, "--out", source)[1]
    assert source.read_text() == "a dog chasing a ball"
    assert "counted twice" in run("count", source, tmp_path, "--out", tmp_path / "out.json")[1]
    assert "counted twice" in run("merge", frozen_file, frozen_file, "--out", tmp_path / "out.json")[1]


def test_workers_read_only_a_few_batches_ahead():
    read, ahead = [], []

    def batches():
        for index in range(30):
            read.append(index)
            yield Batch(CAPTIONS, index / 29)

    table = counting.count_batches(batches(), 2, lambda done, share: ahead.append(len(read) - done // 4))
    assert table == counting.count_captions(CAPTIONS * 30)
    assert 0 < max(ahead) <= 4


@pytest.fixture
def installed(tmp_path):
    """The command of a pack in a folder whose name is no Python identifier."""
    shutil.copytree(ROOT / "pico_core", tmp_path / "ComfyUI-PiCo 1.0" / "pico_core")
    return [sys.executable, tmp_path / "ComfyUI-PiCo 1.0" / "pico_core" / "roles"]


def test_shards_counted_apart_merge_to_the_bytes_of_one_parallel_count(installed, run, tmp_path):
    shards = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for shard, captions in zip(shards, (CAPTIONS[:3], CAPTIONS[1:]), strict=True):
        shard.write_text("\n".join(captions * 900), "utf-8")
        run("count", shard, "--workers", 1, "--out", shard.with_suffix(".json"))
    run("merge", tmp_path / "a.json", tmp_path / "b.json", "--out", tmp_path / "merged.json")
    subprocess.run(
        [*installed, "count", "a.txt", "b.txt", "--workers=2", "--out=one.json"], cwd=tmp_path, check=True
    )
    assert (tmp_path / "one.json").read_bytes() == (tmp_path / "merged.json").read_bytes()
    assert load_table(tmp_path / "one.json").triads[Triad("dog", "chase", "ball")] == 2700


def test_a_killed_count_leaves_no_worker_and_no_table(installed, tmp_path):
    (tmp_path / "a.txt").write_text("a dog chasing a ball\n" * 200_000)
    arguments = ["count", "a.txt", "--workers=2", "--progress=lines", "--out=one.json"]
    with subprocess.Popen([*installed, *arguments], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        for _ in range(counting.SERIAL_BATCHES + 1):
            process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        process.kill()
        process.communicate(timeout=60)  # The pipe stays open for as long as a worker lives.
    assert len(workers) >= 2
    assert not (tmp_path / "one.json").exists()

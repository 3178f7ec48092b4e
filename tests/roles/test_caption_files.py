import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from pico.pico_core.roles.captions.batches import Sources
from pico.pico_core.roles.captions.remarks import Remark
from pico.pico_core.roles.table import Table, load_table, serialise
from pico.pico_core.roles.triads import Triad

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
    "quoted.tsv": "id\tcaption\n" + "".join(f"1\t{cell}\n" for cell in QUOTED),
    "tabbed.txt": "id\tcaption\n" + "".join(f"1\t{caption}\n" for caption in CAPTIONS),
    "flickr8k.txt": "image,caption\n" + "".join(f"1.jpg,{cell}\n" for cell in QUOTED),
    "titled.txt": 'My set\n\n"caption","image"\n' + "".join(f'{cell},"1.jpg"\n' for cell in QUOTED),
    "flickr8k.token.txt": "".join(f"1.jpg#{n}\t{caption}\n" for n, caption in enumerate(CAPTIONS)),
    "named.txt": "".join(f"my dog.png,{cell}\n" for cell in QUOTED),
    "meta_cap.json": json.dumps({f"img/{n}": {"caption": c, "tags": "x"} for n, c in enumerate(CAPTIONS)}),
    "by_image.json": json.dumps({"a.jpg": CAPTIONS[0], "b.jpg": CAPTIONS[1:]}),
    "records.json": "\ufeff" + json.dumps([{"image": "a.jpg", "caption": text} for text in CAPTIONS]),
    "coco.json": json.dumps({"info": {}, "annotations": [{"caption": text} for text in CAPTIONS]}),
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
        ("a.jsonl", b'{"alt": "a dog"}\n{"alt": "a"}', "but found: alt. Set column"),
        ("a.jsonl", b'{"text": 7}', "is not text"),
        ("a.json", b'{"text": "a"}\n{"text": "b"}', "name it .jsonl"),
        ("a.json", b'{"optimizer": "a dog chasing a ball"}', "but found: optimizer"),
        ("a.tsv", b"a dog\thttp://x/1\ntext\thttp://x/2\na cat\thttp://x/3\n", "to their number"),
        ("a.csv", b"1,a dog\n2,text\n3,a cat\n", "to their number"),
        ("a.csv", b"a dog\nan owl\ntext\na cat\n", "to their number"),
        ("a.csv", b'id,caption\n1,"a dog\n2,a cat\n3,a ruler of 12"\n', "line 2 closes on line 4"),
        ("a.csv", b'caption,file\n"a dog,1.png\na ruler of 12",2.png\n', "line 2 closes on line 3"),
        ("a.tsv", b'caption\n"a dog\na cat\na ruler of 12"\n', "Rename the file"),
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
    assert name in printed
    assert out.read_bytes() == frozen_file.read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("cc.tsv", "".join(f"{caption}\thttp://x/{n}\n" for n, caption in enumerate(CAPTIONS)), 1),
        ("cc.tsv", "".join(f"http://x/{n}\t{caption}\n" for n, caption in enumerate(CAPTIONS)), 2),
        ("ids.csv", "".join(f"{n},{cell}\n" for n, cell in enumerate(QUOTED)), 2),
        ("ids.txt", "".join(f"{n}|{caption}\n" for n, caption in enumerate(CAPTIONS)), 2),
        ("alt.txt", FILES["plain.csv"].replace("caption", "alt"), "alt"),
        ("bare.csv", "\n".join(CAPTIONS), 1),
        ("headed.csv", FILES["plain.csv"], 2),
    ],
)
def test_a_column_is_chosen_by_number_or_name(count, tmp_path, name, content, column):
    (tmp_path / name).write_text(content, "utf-8")
    assert count(tmp_path / name, "--column", column) == (EXPECTED, 4)


def read(*paths, **options):
    sources = Sources(paths, **options)
    return [caption for batch in sources.batches() for caption in batch.captions], sources.remarks


def test_a_file_read_by_number_shows_its_first_caption(tmp_path):
    (tmp_path / "a.tsv").write_text("http://x/1\ta dog\nhttp://x/2\ttext\n")
    captions, remarks = read(tmp_path / "a.tsv", column="2")
    assert captions == ["a dog", "text"]
    assert "begins with the caption 'a dog'" in remarks.lines()[0]


def test_a_plain_list_keeps_every_line_whole(tmp_path):
    captions = ["1girl, text, watermark", "a dog chasing a ball", "a cat"]
    (tmp_path / "tags.txt").write_text("\n".join(captions))
    (tmp_path / "alt.txt").write_text("a dog\na cat eating a fish.jpg, stock photo\na boy")
    assert read(tmp_path / "tags.txt")[0] == captions
    assert read(tmp_path / "alt.txt")[0][1] == "a cat eating a fish.jpg, stock photo"


@pytest.mark.parametrize("layout", ["{id}\t{caption}\n", "{caption}\t{id}\n", "{id}\t{caption}\tx\r\n"])
def test_a_quotation_mark_in_a_tsv_merges_no_rows(tmp_path, layout):
    captions = ['"a dog chasing a ball', "a cat", '"Hi" said a boy', '"a fox', "an owl", 'a ruler of 12"']
    rows = [layout.format(id=n, caption=caption) for n, caption in enumerate(["caption", *captions])]
    (tmp_path / "a.tsv").write_bytes("".join(rows).encode())
    assert read(tmp_path / "a.tsv")[0] == captions


@given(
    st.lists(st.text('ab 1,;"\n', min_size=1, max_size=12).map("a{}a".format), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.permutations(["caption", "label", "note"]),
)
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, captions, separator, names):
    with (file := tmp_path_factory.getbasetemp() / "written.csv").open("w", newline="") as stream:
        writer = csv.DictWriter(stream, names, restval="x", delimiter=separator)
        writer.writeheader()
        writer.writerows({"caption": caption} for caption in captions)
    found, remarks = read(file)
    assert found == captions
    assert remarks.times[Remark.MULTILINE_ROW] == sum("\n" in caption for caption in captions)


def test_rows_that_are_left_out_are_reported(run, tmp_path):
    (tmp_path / "a.csv").write_text("My set\nid,caption\n1,a dog\n2,\n3\nid,caption\n4," + "dog " * 50_000)
    status, printed = run("count", tmp_path / "a.csv", "--out", tmp_path / "out.json")
    assert status == 0
    assert "1 caption with" in printed
    assert "too deeply nested for the parser: 1." in printed
    assert f"no caption text: 2 (first: {Path(tmp_path.name, 'a.csv')} line 4)." in printed
    assert "above the header left out: 1" in printed
    assert "they are a header: 1" in printed


def test_records_with_no_caption_are_reported_and_stop_nothing(tmp_path):
    records = ['{"id": 1}', '{"text": NaN}', '{"text": "a dog"}', '{"text": null}', '{"text": 7}', "{}"]
    (tmp_path / "a.jsonl").write_text("\n".join(records))
    captions, remarks = read(tmp_path / "a.jsonl")
    assert (captions, remarks.times) == (["a dog"], {Remark.NO_CAPTION: 5})


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize(
    ("files", "captions", "remark"),
    [
        ({"0.txt": "a dog", "README.txt": "Hello\nthere"}, ["a dog"], Remark.NOT_A_CAPTION),
        ({"a.jsonl": '"a dog"', "LICENSE-CC.txt": "Terms"}, ["a dog"], Remark.NOT_A_CAPTION),
        ({"0.PNG": "", "0.txt": "a dog", "ideas.txt": "buy milk"}, ["a dog"], Remark.NOT_A_CAPTION),
        (
            {"notes.jpg": "", "notes.txt": "a dog", "b.png": "", "b.png.txt": "a cat"},
            ["a cat", "a dog"],
            None,
        ),
        ({"0.png": "", "0.txt": "a dog\non grass"}, ["a dog\non grass"], Remark.MULTILINE_FILE),
        ({"0.txt": "a dog\non grass", "1.txt": "a cat"}, ["a dog\non grass", "a cat"], Remark.MULTILINE_FILE),
        ({"0.txt": "a dog", "meta_cap.json": '{"0": {"caption": "a dog"}}'}, ["a dog"], Remark.OTHER_JSON),
        ({"0.png": "", "meta_cap.json": '{"0": {"caption": "a dog"}}'}, ["a dog"], None),
        (
            {"0.json": '{"caption": "a dog"}', "t.json": serialise(Table()).decode()},
            ["a dog"],
            Remark.OTHER_JSON,
        ),
    ],
)
def test_only_a_folders_captions_are_counted(tmp_path, files, captions, remark):
    found, remarks = read(make(tmp_path, files))
    assert (found, remarks.times) == (captions, {remark: 1} if remark else {})


@pytest.mark.parametrize(
    "files",
    [
        {"Images/0.jpg": "", "captions.txt": FILES["flickr8k.txt"], "readme.txt": "Hello"},
        {"0.jpg": "", "1.jpg": "", "captions.txt": "a dog\na cat"},
        {"captions.txt": FILES["flickr8k.token.txt"], "train.txt": "0.jpg"},
        {"captions.txt": "a dog\n" * 31, "more.txt": "a cat"},
    ],
)
def test_a_list_in_a_folder_is_never_taken_for_one_caption(tmp_path, files):
    with pytest.raises(ValueError, match=r"captions\.txt: .* Name the file itself"):
        read(make(tmp_path, files))


def test_a_corrupt_parquet_page_is_named(tmp_path):
    parquet.write_table(pyarrow.table({"text": CAPTIONS * 50}), file := tmp_path / "part-7.parquet")
    file.write_bytes(file.read_bytes()[:4] + b"\xff" * 40 + file.read_bytes()[44:])
    with pytest.raises(ValueError, match=r"(?s)part-7\.parquet: .* export it again"):
        read(tmp_path)


def test_a_link_back_up_the_folder_counts_nothing_twice(tmp_path):
    make(tmp_path, {"sub/0.txt": "a dog"})
    (tmp_path / "sub" / "up").symlink_to(tmp_path)
    assert read(tmp_path)[0] == ["a dog"]

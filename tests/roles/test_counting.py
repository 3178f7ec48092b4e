"""Where the counting runs, and where its table goes."""

import os
import shutil
import subprocess
import sys
from functools import partial
from itertools import chain

import psutil
import pytest
from distributed import Client, LocalCluster

from pico.pico_core.roles.captions import cluster, counting, processes
from pico.pico_core.roles.captions.batches import Batch
from pico.pico_core.roles.table import load_table, serialise
from pico.pico_core.roles.triads import Triad
from pico.tools.environment import ROOT

CAPTIONS = ["a dog, chasing a ball", 'a "happy" dog chases a ball', "a girl eating a crêpe", "a blue sky"]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a.txt").write_text("a dog chasing a ball")
    return tmp_path / "a.txt"


def test_captions_are_neither_overwritten_nor_counted_twice(run, frozen_file, source, tmp_path):
    assert "left alone" in run("count", source, "--out", source, "--replace")[1]
    assert source.read_text() == "a dog chasing a ball"
    assert "counted twice" in run("count", source, tmp_path, "--out", tmp_path / "out.json")[1]
    assert "counted twice" in run("merge", frozen_file, frozen_file, "--out", tmp_path / "out.json")[1]


@pytest.mark.parametrize("action", ["count", "merge"])
def test_a_different_table_is_replaced_only_when_asked(run, frozen_file, source, tmp_path, action):
    shard = tmp_path / "shard.json"
    for _ in range(2):  # The same table again is no fault.
        assert run("count", source, "--out", shard)[0] == 0
    out = shutil.copy(frozen_file, tmp_path / "out.json")
    arguments = [action, source if action == "count" else shard, "--out", out]

    status, printed = run(*arguments)
    assert (status, out.read_bytes()) == (1, frozen_file.read_bytes())
    assert "--replace" in printed
    assert "out_2.json" in printed
    assert (tmp_path / "out_2.json").read_bytes() == shard.read_bytes()

    assert run(*arguments, "--replace")[0] == 0
    assert out.read_bytes() == shard.read_bytes()


def test_a_running_total_may_be_added_to(run, frozen_file, source, tmp_path):
    total = shutil.copy(frozen_file, tmp_path / "total.json")
    assert run("count", total, source, "--out", total)[0] == 0
    assert run("merge", total, frozen_file, "--out", total)[0] == 0
    assert load_table(total).captions == 241


@pytest.mark.parametrize("folder", ["a.txt/tables", "read-only"])
def test_a_folder_that_cannot_be_written_is_noticed_before_counting(run, source, tmp_path, folder):
    (tmp_path / "read-only").mkdir(0o555)
    if os.access(tmp_path / folder, os.W_OK):
        pytest.skip("This user can write anywhere.")
    status, printed = run("count", source, "--out", tmp_path / folder / "a.json", "--progress", "lines")
    assert status == 1
    assert printed.startswith(f"Nothing can be saved in {tmp_path / folder}")


def test_workers_read_only_a_few_batches_ahead():
    read, ahead = [], []

    def batches():
        for index in range(30):
            read.append(index)
            yield Batch(CAPTIONS, index / 29)

    table = counting.count_batches(
        batches(),
        partial(processes.in_processes, workers=2),
        lambda done, _: ahead.append(len(read) - done // 4),
    )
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
        for _ in range(processes.SERIAL_BATCHES + 1):
            process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        process.kill()
        process.communicate(timeout=60)  # The pipe stays open for as long as a worker lives.
    assert len(workers) >= 2
    assert not (tmp_path / "one.json").exists()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    scratch = str(tmp_path_factory.mktemp("dask"))
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=scratch,
    ) as local:
        yield local


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_one_machine(dask):
    captions = [
        [*CAPTIONS, f"a dog eating {index} bones", "(" * 40 + "dog" + ")" * 40] for index in range(40)
    ]

    def batches():
        yield from (Batch(each, 0.5) for each in captions[:30])
        nanny = dask.workers[0]
        with Client(dask, set_as_default=False) as observer:
            while not (
                observer.processing().get(nanny.worker_address) or observer.has_what()[nanny.worker_address]
            ):
                pass  # until it has work or results to lose
        psutil.Process(nanny.pid).kill()
        yield from (Batch(each, 1.0) for each in captions[30:])

    mapper = partial(cluster.on_cluster, address=dask.scheduler_address)
    table = counting.count_batches(batches(), mapper, lambda *_: None)
    assert serialise(table) == serialise(counting.count_captions(chain(*captions)))
    assert (table.captions, table.skipped) == (200, 40)


def test_an_installed_pack_counts_on_workers_that_lack_it(dask, installed, source, tmp_path):
    """Its parser differs from the checkout's, which the workers could import."""
    triads = installed[1] / "triads.py"
    triads.write_text(triads.read_text("utf-8") + '\nverb_lemma = "re{}".format\n', "utf-8")
    arguments = ["count", source, "--scheduler", dask.scheduler_address, "--out", tmp_path / "out.json"]
    subprocess.run([*installed, *arguments], check=True)
    assert load_table(tmp_path / "out.json").triads == {Triad("dog", "rechasing", "ball"): 1}

import shutil
import sys
from argparse import Namespace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import folder_paths
import pytest
import torch
from stanza.resources.common import DEFAULT_MODEL_DIR

from pico.nodes.concept_parser import ConceptParser
from pico.pico_core.concepts import Kind, Position, Side
from pico.pico_core.parsing.dependency.pipeline import LONGEST_SENTENCE, load_engine
from pico.pico_core.parsing.dependency.reader import read_tree
from pico.pico_core.parsing.dependency.tree import build_tree
from pico.pico_core.parsing.parser import parse
from pico.tests.parser.outline import outline
from pico.tests.parser.tiny_stanza import train_models, write_index
from pico.tests.parser.treebank import TREEBANK, rows, text_of
from pico.tools.environment import host_folder
from pico.tools.harness.host import BASE


@pytest.fixture(scope="module")
def tiny_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train_models(folder)
    return folder


@pytest.fixture
def hub(tiny_models):
    """A loopback server that offers the tiny models, and notes each request in `hub.requests`."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tiny_models)) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path, tiny_models, hub, monkeypatch):
    """A models folder with nothing downloaded yet, whose index points at the loopback server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write_index(tmp_path, tiny_models, hub.url)
    return tmp_path


@pytest.mark.parametrize("sentence", TREEBANK, ids=text_of)
def test_reading_a_given_tree(sentence):
    arcs = [(upos, int(head), relation) for _, upos, head, relation in rows(sentence)]
    assert outline(text_of(sentence), lambda words: read_tree(build_tree(words, arcs))) == TREEBANK[sentence]


def test_counts_kinds_and_positions_need_only_the_tree():
    # The engine is given "two dogs in hats beside a cat".
    arcs = [("NUM", 2, "nummod"), ("NOUN", 0, "root"), ("ADP", 4, "case"), ("NOUN", 2, "nmod")]
    arcs += [("ADP", 7, "case"), ("DET", 7, "det"), ("NOUN", 2, "nmod")]
    parsed = parse("two dogs in hats to the left of a cat", lambda words: read_tree(build_tree(words, arcs)))
    dogs, hats, cat = parsed.concepts
    assert (dogs.count, hats.kind, hats.owner) == (2, Kind.PART, dogs.spans[0])
    assert parsed.positions == (Position(dogs, Side.LEFT, cat),)


def test_a_real_pipeline_that_has_learnt_the_treebank(folder):
    engine = load_engine(folder)
    assert [outline(text_of(sentence), engine) for sentence in TREEBANK] == list(TREEBANK.values())


def test_models_are_downloaded_once(folder, hub):
    load_engine(folder)
    assert sorted(hub.requests) == ["/en/depparse/tiny.pt", "/en/pos/tiny.pt"]
    load_engine.cache_clear()
    assert outline("a chair made of oak", load_engine(folder)) == "oak chair"
    assert len(hub.requests) == 2


def test_a_long_row_of_tags_is_parsed_in_pieces(folder):
    prompt = "a blue apple, " * LONGEST_SENTENCE
    assert parse(prompt, load_engine(folder)).concepts[-1].spans[-1][1] > 0.9 * len(prompt)


def test_the_node_keeps_the_models_in_the_hosts_folder(folder, sd1_clip, monkeypatch):
    monkeypatch.setitem(folder_paths.folder_names_and_paths, "stanza", ([str(folder)], set()))
    prompt = "A (blue:1.2) apple and a green vase. A chair made of oak."
    _, parsed, report = ConceptParser.execute(sd1_clip, prompt, engine="stanza").result
    assert report == "blue apple\ngreen vase\noak chair"
    assert parsed.tokens.concepts == ((2, 3), (6, 7), (10, 13))
    assert (folder / "en" / "pos" / "tiny.pt").is_file()


def test_a_failed_download_names_the_folder_and_the_remedy(folder, tiny_models, hub):
    write_index(folder, tiny_models, hub.url + "/gone")
    with pytest.raises(RuntimeError, match=r"could not load or download.*use the builtin engine") as error:
        load_engine(folder)
    assert str(folder) in str(error.value)


def test_an_old_model_that_torch_will_not_unpickle_names_the_remedy(folder, tiny_models, hub):
    shutil.copytree(tiny_models / "en", folder / "en")
    torch.save({"config": Namespace()}, folder / "en" / "pos" / "tiny.pt")
    write_index(folder, folder, hub.url)
    with pytest.raises(RuntimeError, match=r"(?s)Weights only load failed.*Delete that folder"):
        load_engine(folder)


def test_models_as_stanza_saves_them_are_refused_with_the_cause(folder, tiny_models, hub):
    shutil.copytree(tiny_models / "en", folder / "en")
    shutil.copy(tiny_models / "pos_as_saved.pt", folder / "en" / "pos" / "tiny.pt")
    write_index(folder, folder, hub.url)
    with pytest.raises(RuntimeError, match=r"old format.*Set engine to builtin"):
        load_engine(folder)


def test_without_stanza_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(RuntimeError, match="pip install stanza"):
        load_engine(tmp_path)


def test_the_published_english_models():
    """The other tests get an empty models folder. These are where `serve`, ComfyUI and Stanza keep theirs."""
    places = BASE / "models/stanza", host_folder() / "models/stanza", Path(DEFAULT_MODEL_DIR)
    installed = [place for place in places if (place / "en" / "depparse").is_dir()]
    if not installed:
        pytest.skip(f"Stanza's English models are in none of: {', '.join(map(str, places))}")
    engine = load_engine(installed[0])
    assert outline("a blue apple and a green vase", engine) == "blue apple; green vase"
    assert outline("The ball is chased by a brown dog.", engine) == "ball; brown dog | dog chased ball"

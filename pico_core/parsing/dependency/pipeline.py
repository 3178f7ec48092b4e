"""Loads Stanza and has it parse words that are already split."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..reading import Engine, Reading
from ..words import COMMA, Word
from .reader import read_tree
from .tree import build_tree

PROCESSORS = "tokenize,pos,lemma,depparse"  # Unless they are named, NER and more are downloaded too.
LONGEST_SENTENCE = 120  # words. The parser scores every pair of them.
OLD_FORMAT = "not in the zipfile format"  # in PyTorch's refusal


@lru_cache(maxsize=1)
def load_engine(folder: Path) -> Engine:
    """Downloads into `folder` whatever it lacks. Once it is complete, nothing touches the network."""
    pipeline = _load_pipeline(folder)

    def read_sentence(words: Sequence[Word]) -> Reading:
        pieces = list(_pieces(words))
        document = pipeline([[word.text for word in piece] for piece in pieces])
        nodes = []
        for piece, sentence in zip(pieces, document.sentences, strict=True):
            nodes += build_tree(piece, [(word.upos, word.head, word.deprel) for word in sentence.words])
        return read_tree(nodes)

    return read_sentence


def _load_pipeline(folder: Path) -> Any:
    try:
        import stanza
    except ImportError as error:
        raise RuntimeError(
            f"The stanza engine cannot import Stanza ({error}). Run 'pip install stanza' in ComfyUI's "
            "Python, or use the builtin engine."
        ) from error
    try:
        return stanza.Pipeline(
            "en",
            dir=str(folder),
            processors=PROCESSORS,
            tokenize_pretokenized=True,
            download_method=stanza.DownloadMethod.REUSE_RESOURCES,
            use_gpu=False,
            logging_level="WARN",
        )
    except Exception as error:
        if OLD_FORMAT in f"{error} {error.__cause__}":
            raise RuntimeError(
                "Stanza's models are saved in an old format, which PyTorch 2.16 and later refuse to open. "
                "Set engine to builtin. To use Stanza, install PyTorch 2.15 or earlier."
            ) from error
        raise RuntimeError(
            f"Stanza could not load or download its English models in {folder} ({error}). Delete that folder "
            "and run again while online, or use the builtin engine."
        ) from error


def _pieces(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """A long list of tags is one sentence. It is cut at commas."""
    start = 0
    while len(words) - start > LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE
        end = next((at for at in range(limit, start, -1) if words[at - 1].text == COMMA), limit)
        yield words[start:end]
        start = end
    yield words[start:]

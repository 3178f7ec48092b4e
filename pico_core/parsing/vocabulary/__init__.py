"""The distinctions that a part-of-speech lexicon does not make.

No list says what is a thing: any noun is one unless a list here rules it out.
"""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(phrase.split()) for phrase in text.split(","))

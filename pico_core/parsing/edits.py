"""Applies the lines of the concepts box to a prompt, which may have changed since they were written."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..concepts import Concept, Key, Kind, joined
from .overrides import Line
from .parser import Parse
from .phrase_finder import PhraseFinder, search_key


@dataclass
class Edited:
    listed: list[Concept] = field(default_factory=list)  # by the user, in the order of the lines
    found: list[Concept] = field(default_factory=list)  # by the parser, and neither listed nor dropped
    replaces: bool = False  # Plain lines apply, so those that were only found are not used.
    missing: list[str] = field(default_factory=list)  # phrases that do not apply to this prompt
    followed: list[tuple[str, str]] = field(default_factory=list)  # phrases, and what they now mean


def apply_lines(lines: Sequence[Line], parse: Parse) -> Edited:
    if not lines:
        return Edited(found=list(parse.grouped))
    edited, finder = Edited(), PhraseFinder(parse.prompt, parse.concepts)
    listing = [line for line in lines if line.sign != "-"]
    # Every phrase that is still there takes its own words before any other looks for a namesake.
    exact = [_take(line, finder) for line in listing]
    spans = set()
    for line, members in zip(listing, exact, strict=True):
        concept = _concept(line, members, finder, edited)
        if concept and concept.spans in spans:
            edited.missing.append(f"{concept.phrase} (again)")
        elif concept:
            spans.add(concept.spans)
            edited.listed.append(concept)
            edited.replaces |= not line.sign

    letters = {at for listed in spans for span in listed for at in range(*span)}
    claimed = {each for each in _members(parse.grouped) if letters.intersection(range(*each.spans[-1]))}
    edited.found = _without(claimed, parse.grouped)
    _drop([phrase for line in lines if line.sign == "-" for phrase in line.phrases], edited)
    return edited


def _take(line: Line, finder: PhraseFinder) -> list[Concept | None]:
    first = finder.take(line.phrases[0], after=0)
    return [
        first,
        *(finder.take(phrase, after=first.spans[0][0]) if first else None for phrase in line.phrases[1:]),
    ]


def _concept(line: Line, exact: list[Concept | None], finder: PhraseFinder, edited: Edited) -> Concept | None:
    members: list[Concept] = []
    stale: set[str] = set()
    for phrase, member in zip(line.phrases, exact, strict=True):
        after = members[0].spans[0][0] if members else 0
        member = member or (finder.take(phrase, after) if members else None)
        if member is None:
            member = finder.take_namesake(phrase, after)
            stale |= set(search_key(phrase)) - set(search_key(member.phrase) if member else ())
            if member:
                edited.followed.append((phrase, member.phrase))
            else:
                edited.missing.append(phrase)
        if member:
            members.append(member)
        elif not members:
            return None
    concept = joined(members)
    return (
        replace(concept, query=line.query)
        if line.query and stale.isdisjoint(search_key(line.query))
        else concept
    )


def _drop(phrases: list[str], edited: Edited) -> None:
    """A phrase drops the concept of that name, or else those that end in it."""
    named: dict[Key, list[Concept]] = defaultdict(list)
    ending: dict[Key, list[Concept]] = defaultdict(list)
    for concept in _members([*edited.listed, *edited.found]) if phrases else ():
        key = search_key(concept.phrase)
        named[key].append(concept)
        for start in range(len(key)):
            ending[key[start:]].append(concept)
    dropped: set[Concept] = set()
    for phrase in dict.fromkeys(phrases):
        matches = named[search_key(phrase)] or ending[search_key(phrase)]
        dropped.update(matches)
        if not matches:
            edited.missing.append(f"- {phrase}")
    edited.listed, edited.found = _without(dropped, edited.listed), _without(dropped, edited.found)


def _members(concepts: Iterable[Concept]) -> list[Concept]:
    return [member for concept in concepts for member in concept.members or [concept]]


def _without(gone: set[Concept], concepts: Iterable[Concept]) -> list[Concept]:
    """A character outlasts any one of its names and tags. With no name left, its tags stand alone."""
    kept = []
    for concept in concepts:
        members = _members([concept])
        rest = sorted((each for each in members if each not in gone), key=lambda each: each.kind is Kind.PART)
        if len(rest) == len(members):
            kept.append(concept)
        elif rest and rest[0].kind is Kind.SUBJECT:
            kept.append(joined([replace(rest[0], owner=None), *rest[1:]]))
        else:
            kept += rest
    return kept

"""What the parser's report says after the concepts."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ..concepts import Concept, Kind, Position, concept_at
from .edits import Edited
from .parser import Parse
from .phrase_finder import search_key

LONGEST_LIST = 800  # characters in one note


def why_none(parse: Parse, is_edited: bool) -> str:
    if is_edited:
        return "No concepts: the concepts box drops them all."
    if not parse.prompt.plain:
        return "No concepts: the prompt has no words."
    return "No concepts: the parser found no visible thing. Name one in the concepts box."


def box_notes(edited: Edited) -> Iterator[str]:
    if edited.missing:
        yield f"These lines of the concepts box do not apply to this prompt: {_listed(edited.missing)}."
    if edited.followed:
        changes = _listed(f'"{old}" now means "{new}"' for old, new in edited.followed)
        yield f"The prompt has changed, so in the concepts box {changes}."
    if edited.replaces and edited.found:
        yield (
            f"Not used, as the concepts box lists others: {_listed(map(_name, edited.found))}. "
            "To keep what the parser finds too, start each line with +."
        )


def limit_note(left_out: Sequence[Concept], limit: int) -> Iterator[str]:
    if left_out:
        yield f"Left out, past the limit of {limit}: {_listed(map(_name, left_out))}."


def requirement_notes(concepts: Sequence[Concept], positions: Sequence[Position]) -> Iterator[str]:
    if parts := [_part(concept, concepts) for concept in concepts if concept.kind is Kind.PART]:
        yield f"Parts: {_listed(parts)}."
    if settings := [concept.phrase for concept in concepts if concept.kind is Kind.SETTING]:
        yield f"Setting: {_listed(settings)}."
    if counts := [f"{each.count} {each.query}" for each in concepts if (each.count or 0) > 1]:
        yield f"Counts: {_listed(counts)}."
    if positions:
        yield f"Positions: {_listed(map(_position, positions))}."


def parser_notes(parse: Parse, edited: Edited) -> Iterator[str]:
    listed = {word for concept in edited.listed for word in search_key(concept.phrase)}

    def unlisted(phrases: Iterable[str]) -> str:
        return _listed(each for each in phrases if not listed or listed.isdisjoint(search_key(each)))

    if foreign := unlisted(parse.foreign):
        yield f"Not read, as the parser knows only English: {foreign}. Use the concepts box."
    if negated := unlisted(parse.negated):
        yield f"Negated, so never boosted: {negated}."
    if backdrop := unlisted(parse.backdrop):
        yield f"Not used, as a setting, body part or passing mention with no attribute: {backdrop}."
    if left_alone := unlisted(parse.left_alone):
        yield f"Left alone, as they may not be things: {left_alone}. To use one, list it after a +."
    if parse.head_count > 1 and any(each.kind is Kind.PART and not each.owner for each in edited.found):
        yield "To give each character its own tags, write a line such as: name + blue hair + hat = girl"


def _name(concept: Concept) -> str:
    return concept.members[0].phrase if concept.members else concept.phrase


def _part(part: Concept, concepts: Sequence[Concept]) -> str:
    owner = concept_at(part.owner, concepts)
    return f"{part.phrase} ({_name(owner)})" if owner else part.phrase


def _position(position: Position) -> str:
    where = (
        f"{position.side.value} {_name(position.other)}" if position.other else position.side.of_the_picture
    )
    return f"{_name(position.concept)} {where}"


def _listed(names: Iterable[str]) -> str:
    return textwrap.shorten(", ".join(dict.fromkeys(names)), LONGEST_LIST, placeholder=" …")

"""From a prompt to its concepts and relations. Only the grammar differs between engines."""

from dataclasses import dataclass
from itertools import pairwise

from ..concepts import Concept, Relation
from . import builtin
from .asides import scene_sentences
from .lexicon import Kind, look_up
from .merging import merge_things
from .nouns import Standing, is_animate
from .pronouns import join_sentences
from .reading import Action, Engine, Mention
from .syntax import Prompt, read_prompt
from .things import Thing, find_things
from .vocabulary.nouns import HEADINGS
from .vocabulary.verbs import ACTION_OF_BEINGS, COATING, LIGHT, NO_ACTION, NO_OBJECT
from .words import Word, split_words


@dataclass(frozen=True)
class Parse:
    prompt: Prompt
    concepts: tuple[Concept, ...]  # in the prompt's order
    relations: tuple[Relation, ...]  # actions between things that can be seen
    clauses: tuple[Relation, ...]  # those, and "a man playing tennis" or "snow covering a hill" too
    negated: tuple[str, ...]  # nouns that the prompt rules out
    backdrop: tuple[str, ...]  # settings and body parts with no attribute
    foreign: tuple[str, ...]  # stretches that are not in English


def parse(typed: str, engine: Engine = builtin.read_sentence) -> Parse:
    prompt = read_prompt(typed)
    sentences, foreign = scene_sentences(split_words(prompt.readable))
    reading = join_sentences([engine(sentence) for sentence in sentences])
    things = find_things(reading.mentions)
    seen = [thing for thing in dict.fromkeys(things.values()) if thing.standing is not Standing.UNSEEN]
    wanted = [thing for thing in seen if not thing.mention.negated]
    clauses = [action for action in reading.actions if _is_transitive(action, things)]
    return Parse(
        prompt,
        concepts=tuple(merge_things(thing for thing in wanted if thing.standing is Standing.THING)),
        relations=_relations([action for action in clauses if _is_seen_action(action, things)], things),
        clauses=(*_relations(clauses, things), *(found for thing in wanted for found in _coatings(thing))),
        negated=_nouns([thing for thing in seen if thing.mention.negated]),
        backdrop=_nouns([thing for thing in wanted if thing.standing is Standing.BACKDROP]),
        foreign=tuple(typed[stretch[0].span[0] : stretch[-1].span[1]] for stretch in foreign),
    )


def _is_transitive(action: Action, things: dict[Mention, Thing]) -> bool:
    agent, patient = things[action.agent], things[action.patient]
    is_denied = agent.mention.negated or patient.mention.negated
    stem = look_up(action.verb.text).stem
    is_direction = patient.head.text in HEADINGS and not patient.mention.determiner  # "turning left"
    is_idiom = patient.standing is Standing.UNSEEN and (is_direction or stem in LIGHT)
    return not (is_denied or is_idiom or stem in NO_OBJECT)


def _is_seen_action(action: Action, things: dict[Mention, Thing]) -> bool:
    agent, patient = things[action.agent], things[action.patient]
    stem = look_up(action.verb.text).stem
    if stem in NO_ACTION or (stem in ACTION_OF_BEINGS and not is_animate(agent.head.text)):
        return False
    return Standing.UNSEEN not in (agent.standing, patient.standing)


def _relations(actions: list[Action], things: dict[Mention, Thing]) -> tuple[Relation, ...]:
    relations = []
    for action in actions:
        agent, verb, patient = things[action.agent].head, action.verb, things[action.patient].head
        relations.append(Relation(agent.text, verb.text, patient.text, (agent.span, verb.span, patient.span)))
    return tuple(dict.fromkeys(relations))


def _coatings(thing: Thing) -> list[Relation]:
    """A "snow covered hill" is a clause folded into a noun phrase, with or without a hyphen."""
    parts = [part for word in thing.mention.modifiers for part in _unhyphenated(word)]
    return [
        Relation(coat.text, verb.text, thing.head.text, (coat.span, verb.span, thing.head.span))
        for coat, verb in pairwise(parts)
        if verb.text.endswith("ed") and look_up(verb.text).stem in COATING
        if look_up(coat.text).kind is Kind.NOUN and coat.text != "and"
    ]


def _unhyphenated(word: Word) -> list[Word]:
    first, hyphen, last = word.text.rpartition("-")
    start, end = word.span
    return (
        [Word(first, (start, end - len(last) - 1)), Word(last, (end - len(last), end))] if hyphen else [word]
    )


def _nouns(things: list[Thing]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(thing.head.text for thing in things))

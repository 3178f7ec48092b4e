"""From a prompt to its concepts and relations. Only the grammar differs between engines."""

from dataclasses import dataclass

from ..concepts import Concept, Relation
from . import builtin
from .asides import scene_sentences
from .lexicon import look_up
from .merging import merge_things
from .nouns import Standing, is_animate
from .pronouns import join_sentences
from .reading import Action, Engine, Mention
from .syntax import Prompt, read_prompt
from .things import Thing, find_things
from .vocabulary.verbs import ACTION_OF_BEINGS, NO_ACTION
from .words import split_words


@dataclass(frozen=True)
class Parse:
    prompt: Prompt
    concepts: tuple[Concept, ...]  # in the prompt's order
    relations: tuple[Relation, ...]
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
    relations = (_relation(action, things) for action in reading.actions)
    return Parse(
        prompt,
        concepts=tuple(merge_things(thing for thing in wanted if thing.standing is Standing.THING)),
        relations=tuple(dict.fromkeys(filter(None, relations))),
        negated=_nouns([thing for thing in seen if thing.mention.negated]),
        backdrop=_nouns([thing for thing in wanted if thing.standing is Standing.BACKDROP]),
        foreign=tuple(typed[stretch[0].span[0] : stretch[-1].span[1]] for stretch in foreign),
    )


def _relation(action: Action, things: dict[Mention, Thing]) -> Relation | None:
    agent, verb, patient = things[action.agent], action.verb, things[action.patient]
    stem = look_up(verb.text).stem
    if stem in NO_ACTION or (stem in ACTION_OF_BEINGS and not is_animate(agent.head.text)):
        return None
    if any(thing.standing is Standing.UNSEEN or thing.mention.negated for thing in (agent, patient)):
        return None
    return Relation(
        agent.head.text, verb.text, patient.head.text, (agent.head.span, verb.span, patient.head.span)
    )


def _nouns(things: list[Thing]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(thing.head.text for thing in things))

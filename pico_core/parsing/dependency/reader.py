"""Reads mentions and actions off a dependency tree."""

from collections.abc import Iterator

from ..lexicon import look_up
from ..reading import Action, Mention, Reading
from ..vocabulary.attributes import ATTRIBUTES
from ..vocabulary.grammar import NEGATE_BEFORE_OF, NEGATIONS, RELATIVES, SUBJECT_PRONOUNS
from ..vocabulary.verbs import LINKING, MAKING, POSSESSING
from ..words import Word
from .tree import Node, with_conjuncts

MODIFYING = ("amod", "compound")
INSIDE_A_MODIFIER = (*MODIFYING, "conj", "cc", "advmod", "obl:npmod", "obl:unmarked")


def read_tree(nodes: list[Node]) -> Reading:
    mentions = {node: _mention(node) for node in nodes if _heads_a_mention(node)}
    for node, mention in mentions.items():
        complements = [child for child in node.dependents("nmod") if child.marks("case") == {"of"}]
        mention.complement = _first(complements, mentions)
        mention.owner = _first(node.dependents("nmod:poss"), mentions)
    actions = []
    for node in nodes:
        for subject, words in _descriptions(node):
            if subject in mentions:
                mentions[subject].predicates += words
        for agent, patient in _participants(node):
            if agent in mentions and patient in mentions:
                actions.append(Action(mentions[agent], node.word, mentions[patient]))
    return Reading(list(mentions.values()), actions)


def _first(nodes: list[Node], mentions: dict[Node, Mention]) -> Mention | None:
    return next((mentions[node] for node in nodes if node in mentions), None)


def _heads_a_mention(node: Node) -> bool:
    if node.text in SUBJECT_PRONOUNS:
        return node.is_a("nsubj")
    if node.upos not in ("NOUN", "PROPN") or _is_predicate_adjective(node):
        return False
    first = node.parent if node.is_a("conj") and node.parent else node
    return (
        not first.is_a(*MODIFYING, "flat", "fixed") and not _is_material(first) and not _is_in_modifier(node)
    )


def _is_in_modifier(node: Node) -> bool:
    """The "snow" of "a snow covered hill"."""
    return node.is_a(*INSIDE_A_MODIFIER) and node.parent is not None and node.parent.is_a(*MODIFYING)


def _mention(node: Node) -> Mention:
    *name, head = (part.word for part in (node, *node.dependents("flat")))
    modifiers = [word for child in node.dependents(*MODIFYING) for word in _phrase(child)]
    determiners = [child for child in node.dependents("det", "nummod", "nmod:poss") if child.upos != "NOUN"]
    return Mention(
        head,
        modifiers=[word for word in modifiers if word.span[0] < node.start] + name,
        determiner=determiners[0].text if determiners else "",
        predicates=[word for word in modifiers if word.span[0] > node.start],
        negated=_is_absent(node),
    )


def _phrase(node: Node) -> list[Word]:
    """A modifier with its own modifiers and conjuncts: "bright red and white"."""
    parts = [
        child
        for child in node.dependents(*INSIDE_A_MODIFIER)
        if not (child.dependents("nsubj", "det") or _is_denied(child) or child.text in NEGATIONS)
        and (child.upos != "ADV" or child.text in ATTRIBUTES)
        and (child.upos != "CCONJ" or child.text == "and")
    ]
    return sorted(
        [node.word, *(word for part in parts for word in _phrase(part))], key=lambda word: word.span
    )


def _is_denied(node: Node) -> bool:
    marks = node.marks("det", "case", "advmod", "cc:preconj", "mark")
    return not (marks.isdisjoint(NEGATIONS) and marks.isdisjoint(NEGATE_BEFORE_OF))


def _is_absent(node: Node) -> bool:
    if _is_denied(node) or node.parent is None:
        return _is_denied(node)
    if node.is_a("conj"):
        return not node.marks("cc").isdisjoint({"or", "nor"}) and _is_absent(node.parent)
    if node.marks("case") == {"of"}:
        return _is_absent(node.parent) or node.parent.text in NEGATE_BEFORE_OF
    return node.is_a("obj") and _stem(node.parent) in POSSESSING and _is_denied(node.parent)


def _is_predicate_adjective(node: Node) -> bool:
    """Taggers call the last word of "the ring is gold" a noun."""
    is_adjective = node.upos == "ADJ" or (node.text in ATTRIBUTES and not node.dependents("det", "case"))
    return is_adjective and bool(node.dependents("cop"))


def _is_material(node: Node) -> bool:
    is_made = node.parent is not None and node.parent.upos == "VERB" and _stem(node.parent) in MAKING
    return is_made and not node.marks("case").isdisjoint({"of", "from"}) and not node.dependents("det")


def _descriptions(node: Node) -> Iterator[tuple[Node, list[Word]]]:
    if _is_predicate_adjective(node):
        clause = node
    elif node.parent and (_is_material(node) or (node.is_a("xcomp") and _stem(node.parent) in LINKING)):
        clause = node.parent
    else:
        return
    if not _is_denied(clause) and node.upos != "VERB":
        yield from ((subject, _phrase(node)) for subject in _subjects(clause))


def _participants(verb: Node) -> Iterator[tuple[Node, Node]]:
    if verb.upos != "VERB" or _is_denied(verb):
        return
    is_passive = not verb.text.endswith("ing") and not verb.dependents("obj")
    agents = [child for child in verb.dependents("obl") if is_passive and "by" in child.marks("case")]
    for subject in _subjects(verb):
        yield from ((subject, patient) for patient in with_conjuncts(verb.dependents("obj")))
        yield from ((agent, subject) for agent in with_conjuncts(agents))


def _subjects(clause: Node) -> list[Node]:
    stated = [subject for subject in clause.dependents("nsubj") if subject.text not in RELATIVES]
    if stated or clause.parent is None:
        return with_conjuncts(stated)
    if clause.is_a("acl") or clause.parent.upos in ("NOUN", "PROPN"):
        return [clause.parent]
    return _subjects(clause.parent) if clause.is_a("conj", "advcl", "xcomp") else []


def _stem(verb: Node) -> str:
    return look_up(verb.text).stem

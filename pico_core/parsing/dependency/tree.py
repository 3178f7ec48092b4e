"""A Universal Dependencies tree over the words of a sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..words import Word

type Arc = tuple[str, int, str]  # a word's UPOS tag, its head's number (from 1; 0 for the root), its relation


@dataclass(eq=False)
class Node:
    word: Word
    upos: str
    relation: str
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.word.text

    @property
    def start(self) -> int:
        return self.word.span[0]

    def is_a(self, *relations: str) -> bool:
        """`obl` matches `obl:agent` too."""
        return self.relation in relations or self.relation.partition(":")[0] in relations

    def dependents(self, *relations: str) -> list["Node"]:
        return [child for child in self.children if child.is_a(*relations)]

    def marks(self, *relations: str) -> set[str]:
        return {child.text for child in self.dependents(*relations)}


def build_tree(words: Sequence[Word], arcs: Sequence[Arc]) -> list[Node]:
    nodes = [Node(word, upos, relation) for word, (upos, _, relation) in zip(words, arcs, strict=True)]
    for node, (_, head, _) in zip(nodes, arcs, strict=True):
        if head:
            node.parent = nodes[head - 1]
            node.parent.children.append(node)
    return nodes


def with_conjuncts(nodes: Iterable[Node]) -> list[Node]:
    """A conjunct with a subject of its own is another clause, and shares no role."""
    return [
        member
        for node in nodes
        for member in (node, *node.dependents("conj"))
        if member is node or not member.dependents("nsubj")
    ]

"""A parse in one line, to compare with what a test expects."""

from pico.pico_core.parsing.parser import parse


def outline(prompt, *engine):
    """Such as: blue apple; dog | dog eats apple."""
    parsed = parse(prompt, *engine)
    concepts = "; ".join(concept.phrase for concept in parsed.concepts)
    relations = "; ".join(f"{r.agent} {r.verb} {r.patient}" for r in parsed.relations)
    return f"{concepts} | {relations}" if relations else concepts


def words_of(concept, prompt):
    return [prompt[start:end] for start, end in concept.spans]

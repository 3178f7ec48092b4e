"""Scores the builtin engine on 60 model-labelled prompts in users' styles. `-s` shows the scores."""

import json
from collections import Counter
from pathlib import Path

from pico.pico_core.parsing.parser import parse

LABELLED = Path(__file__).with_name("labelled_prompts.jsonl")
FLOORS = {"heads": 0.95, "bindings": 0.93, "relations": 0.85, "exact": 0.80}


def facts(concepts, relations):
    return {
        "heads": Counter(head for head, _ in concepts),
        "bindings": Counter((head, word) for head, attributes in concepts for word in attributes),
        "relations": Counter(map(tuple, relations)),
    }


def labelled_and_found(row):
    parsed = parse(row["prompt"])
    found = [(c.head, c.attributes) for c in parsed.concepts if c.head not in row["optional"]]
    return (
        facts([(c["head"], c["attributes"]) for c in row["concepts"]], row["relations"]),
        facts(found, [(r.agent, r.verb, r.patient) for r in parsed.relations]),
    )


def f1(pairs, kind):
    agreed = sum((labelled[kind] & found[kind]).total() for labelled, found in pairs)
    return 2 * agreed / sum((labelled[kind] + found[kind]).total() for labelled, found in pairs)


def test_scores_stay_above_their_floors():
    pairs = [labelled_and_found(json.loads(line)) for line in LABELLED.read_text("utf-8").splitlines()]
    scores = {kind: f1(pairs, kind) for kind in ("heads", "bindings", "relations")}
    exact = [
        all(labelled[kind] == found[kind] for kind in ("heads", "bindings")) for labelled, found in pairs
    ]
    scores["exact"] = sum(exact) / len(exact)
    print({kind: round(score, 3) for kind, score in scores.items()})
    assert {kind: score for kind, score in scores.items() if score < FLOORS[kind]} == {}

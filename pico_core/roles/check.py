"""Checks each triad of a prompt against a table, and says in plain words what to expect."""

from typing import NamedTuple

from ..parsing.parser import Parse
from .reversal import reverse
from .risk import Evidence, Order, Risk, weigh
from .study.fit import Fit
from .table import Counts, Table
from .triads import Triad, triad_of

NO_TRIADS = "No verb has both a subject and a direct object, so there is nothing to check or reverse."


class Check(NamedTuple):
    report: str
    risk: Risk  # of the riskiest triad
    reversed_prompt: str  # empty without a triad: a prompt that is its own negative cancels guidance


def check_roles(parse: Parse, table: Table, table_name: str, fit: Fit | None = None) -> Check:
    if fit and fit.table != table.fingerprint:
        raise ValueError(
            f"This fit was made with another table than {table_name}, and its coefficients hold only for "
            "that one's counts. Choose the table that it was made with, or set fit to none."
        )
    counts = {triad: table.counts(triad) for triad in map(triad_of, parse.clauses)}
    evidence = {triad: weigh(each) for triad, each in counts.items()}
    unread = ["Only English is read, and part of the prompt is not."] if parse.foreign else []
    if not counts:
        return Check("\n".join([NO_TRIADS, *unread]), Risk.NONE, "")

    worry = {triad: (evidence[triad].risk.rank, each.OVS - each.SVO) for triad, each in counts.items()}
    riskiest_first = sorted(parse.clauses, key=lambda clause: worry[triad_of(clause)], reverse=True)
    if (text := reverse(parse.prompt, riskiest_first)) == parse.prompt.typed:
        text = ""
    sections = [_describe(triad, counts[triad], evidence[triad], fit) for triad in counts]
    notes = [
        f"Reversed: {text}" if text else "Reversing changes nothing, so the reversed prompt is empty.",
        *unread,
        f"Counts: {table_name}. {table.summary()}",
        *sorted(table.credits),
    ]
    risk = evidence[triad_of(riskiest_first[0])].risk
    return Check("\n\n".join([*sections, "\n".join(notes)]), risk, text)


def _describe(triad: Triad, counts: Counts, evidence: Evidence, fit: Fit | None) -> str:
    lines = [
        f"{triad}: {evidence.order.value}, risk {evidence.risk.value}",
        ", ".join(f"{name} {count:,}" for name, count in counts._asdict().items()),
        *_reasons(triad, counts, evidence),
    ]
    if fit:
        predicted = fit.predict(counts)
        caution = " These counts lie outside those that were rated." if predicted.is_extrapolated else ""
        lines.append(f"Predicted alignment {predicted.alignment:.2f} (fit: {predicted.partition}).{caution}")
    return "\n  ".join(lines)


def _reasons(triad: Triad, counts: Counts, evidence: Evidence) -> list[str]:
    reasons = []
    if evidence.is_order_clear and evidence.order is Order.DEFAULT:
        reasons.append("This is the usual order. The more captions have a triad, the better it is drawn.")
    elif evidence.is_order_clear:
        reasons.append(f"The usual order is {triad.reversed()}. Expect swapped roles or a missing thing.")
    elif evidence.is_familiar:
        reasons.append("Both orders are familiar, and a familiar reverse makes a triad harder to draw.")
    else:
        reasons.append("Too few captions have this triad or its reverse to tell which is usual.")
    if evidence.risk is Risk.LOW:
        return reasons
    if evidence.has_atypical_subject:
        reasons.append(
            f'"{triad.subject}" seldom acts: it is the subject in {counts.Sxx:,} of its '
            f"{counts.Sxx + counts.xxS:,} uses. Models draw such a subject badly, whatever the verb."
        )
    if evidence.has_atypical_object:
        reasons.append(
            f'"{triad.object}" is seldom acted on: it is the object in {counts.xxO:,} of its '
            f"{counts.xxO + counts.Oxx:,} uses."
        )
    return reasons

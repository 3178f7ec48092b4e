"""Checks each triad of a prompt against a table."""

from typing import NamedTuple

from ..parsing.parser import Parse
from .reversal import bare_clause, reverse
from .risk import Evidence, Risk, weigh
from .study.fit import Fit, Prediction
from .table import Counts, Table
from .triads import Triad, triad_of


class Finding(NamedTuple):
    triad: Triad
    clause: str  # "a ball chasing a dog", without the prompt's other words
    reversed_clause: str
    counts: Counts
    evidence: Evidence
    prediction: Prediction | None

    @property
    def risk(self) -> Risk:
        return self.evidence.risk


class Check(NamedTuple):
    findings: list[Finding]  # the riskiest first
    reversed_prompt: str  # empty without a triad: a prompt that is its own negative cancels guidance
    has_foreign_text: bool

    @property
    def risk(self) -> Risk:
        return self.findings[0].risk if self.findings else Risk.NONE

    @property
    def to_avoid(self) -> list[str]:
        """The reversed clauses that belong in the negative. None is one that the prompt also asks for."""
        wanted = {finding.triad for finding in self.findings}
        return [
            finding.reversed_clause
            for finding in self.findings
            if finding.risk is Risk.HIGH and finding.triad.reversed() not in wanted
        ]


def check_roles(parse: Parse, table: Table, fit: Fit | None = None) -> Check:
    if fit and fit.table != table.fingerprint:
        raise ValueError(
            "This fit was made with another table, and its coefficients hold only for that one's counts. "
            "Choose the table that it was made with, or set fit to none."
        )
    findings = {}
    for clause in parse.clauses:
        counts = table.counts(triad := triad_of(clause))
        findings[triad] = Finding(
            triad,
            bare_clause(clause.agent, triad.verb, clause.patient),
            bare_clause(clause.patient, triad.verb, clause.agent),
            counts,
            weigh(counts),
            fit.predict(counts) if fit else None,
        )
    riskiest_first = sorted(parse.clauses, key=lambda each: _worry(findings[triad_of(each)]), reverse=True)
    text = reverse(parse.prompt, riskiest_first) if findings else ""
    return Check(
        sorted(findings.values(), key=_worry, reverse=True),
        "" if text == parse.prompt.typed else text,
        bool(parse.foreign),
    )


def _worry(finding: Finding) -> tuple[int, int]:
    return finding.risk.rank, finding.counts.OVS - finding.counts.SVO

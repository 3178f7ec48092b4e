"""The outcome of a check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from statistics import fmean

from ..report import Line
from ..segmenting.segmenter import Instance
from .requirements import Placing, Thing


class Aspect(Enum):
    PRESENCE = "presence"
    COUNT = "count"
    COLOUR = "colour"
    POSITION = "position"


class Status(Enum):
    UNMET = "Wrong"
    UNKNOWN = "Cannot be checked"
    MET = "Right"


@dataclass(frozen=True)
class Finding:
    thing: Thing
    aspect: Aspect
    status: Status
    seen: str  # a clause, such as "the apple is green, not blue"
    at_fault: Sequence[Instance] = ()  # those of the wrong colour, or too many
    placing: Placing | None = None

    @property
    def requirement(self) -> tuple[object, ...]:
        """The same in any image of the prompt."""
        return self.thing, self.aspect, self.placing


@dataclass(frozen=True)
class Verdict:
    findings: Sequence[Finding]
    instances: Mapping[Thing, Sequence[Instance]]
    presence: Mapping[Thing, float]

    def having(self, status: Status) -> list[Finding]:
        return [finding for finding in self.findings if finding.status is status]

    @property
    def unmet(self) -> list[Finding]:
        return self.having(Status.UNMET)

    @property
    def missing(self) -> list[Thing]:
        return [each.thing for each in self.unmet if each.aspect is Aspect.PRESENCE]

    @property
    def passed(self) -> bool:
        return not self.unmet

    @property
    def score(self) -> float:
        """1 for each requirement that is met and a half for each that cannot be checked, as a mean."""
        points = {Status.MET: 1.0, Status.UNKNOWN: 0.5, Status.UNMET: 0.0}
        return fmean(points[finding.status] for finding in self.findings) if self.findings else 1.0

    @property
    def headline(self) -> str:
        wrong, unknown, right = (len(self.having(status)) for status in Status)
        if wrong:
            return f"Failed: {wrong} wrong, {right} right" + (f", {unknown} not checked." if unknown else ".")
        if not right:
            return "Nothing could be checked." if unknown else "Nothing to check: the prompt has no concepts."
        return f"Passed: {right} right" + (f", {unknown} not checked." if unknown else ".")

    def shortfalls(self, concepts: int) -> list[float]:
        """For each concept: 0 unless it is missing or of the wrong colour, and then up to 1."""
        shortfalls = [0.0] * concepts
        for thing, aspect in ((each.thing, each.aspect) for each in self.unmet):
            by_aspect = {Aspect.PRESENCE: 1 - self.presence[thing], Aspect.COLOUR: 1.0}
            shortfalls[thing.concept] = max(shortfalls[thing.concept], by_aspect.get(aspect, 0))
        return shortfalls

    def lines(self, heading: str = "") -> list[Line]:
        """What is wrong comes first."""
        findings = (finding for status in Status for finding in self.having(status))
        return [
            Line(heading + self.headline),
            *(Line(f"{each.status.value}: {each.seen}.", each.thing.concept) for each in findings),
        ]

    def improves_on(self, earlier: "Verdict") -> bool:
        """Something that was wrong is now right, and nothing that was right is lost."""
        met = {finding.requirement for finding in self.having(Status.MET)}
        kept = all(finding.requirement in met for finding in earlier.having(Status.MET))
        return kept and any(finding.requirement in met for finding in earlier.unmet)

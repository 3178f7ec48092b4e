"""A check's findings in an artist's words."""

from .check import Check, Finding
from .risk import Evidence, Risk

NO_TRIADS = "Nothing to check: no verb in the prompt has both a subject and a direct object."
REMEDY = "Try: render several seeds, or fix the layout with a sketch or a ControlNet."
REASONS = {
    Evidence.USUAL_ORDER: 'Captions usually show "{clause}" this way round.',
    Evidence.REVERSE_IS_USUAL: 'Captions show "{reverse}" more often than "{clause}", so this may come out '
    "reversed, or with one of the two missing.",
    Evidence.BOTH_ORDERS: 'Captions show both "{clause}" and "{reverse}", so the two may swap places.',
    Evidence.SELDOM_ACTS_AND_SEEN_REVERSED: 'Captions rarely show "{subject}" doing anything, and they do '
    'show "{reverse}", so "{clause}" may come out reversed.',
    Evidence.SELDOM_ACTS: 'Captions rarely show "{subject}" doing anything, so "{clause}" may be drawn '
    "badly.",
    Evidence.TOO_FEW: 'Too few captions show "{clause}" or its reverse to tell.',
}


def reason(finding: Finding) -> str:
    return REASONS[finding.evidence].format(
        clause=finding.clause, reverse=finding.reversed_clause, subject=finding.triad.subject
    )


def advise(check: Check, action: str) -> list[str]:
    """The highest risk and its cause, the `action` that was taken, what to try, and then the rest."""
    first, *rest = list(map(_verdict, check.findings)) or [NO_TRIADS]
    remedy = [REMEDY] if check.risk in (Risk.MEDIUM, Risk.HIGH) else []
    unread = ["Part of the prompt was not checked, because only English is read."] * check.has_foreign_text
    return [first, action, *remedy, *rest, *unread]


def describe_counts(finding: Finding) -> list[str]:
    """The study's seven counts."""
    triad, counts = finding.triad, finding.counts
    return [
        f'Captions with "{finding.clause}": {counts.SVO:,}. With the reverse: {counts.OVS:,}.',
        f'"{triad.subject}" acts in {counts.Sxx:,} and is acted on in {counts.xxS:,}.',
        f'"{triad.object}" acts in {counts.Oxx:,} and is acted on in {counts.xxO:,}.',
        f'"{triad.verb}" is the action in {counts.xVx:,}.',
    ]


def _verdict(finding: Finding) -> str:
    text = f"{finding.risk.value.capitalize()} risk. {reason(finding)}"
    if predicted := finding.prediction:
        text += f" Predicted alignment {predicted.alignment:.2f} out of 1 (fit: {predicted.partition})."
        if predicted.is_extrapolated:
            text += " These counts lie outside those that were rated."
    return text

"""From what is wrong to the edits that would mend it."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial

from torch import Tensor

from ..checking.positions import DIRECTIONS, position_status
from ..checking.requirements import Placing, Thing
from ..checking.verdict import Aspect, Finding, Status, Verdict
from ..segmenting.cutout import Cutout
from ..segmenting.segmenter import Box
from .draft import Draft

ERASING = 0.3  # what each further hole adds to a draft's disturbance
MISPLACED = 10.0  # and a thing that is added but cannot be put in its place


def drafted(
    image: Tensor, verdict: Verdict, donors: Mapping[Thing, Cutout], editable: Tensor | None = None
) -> Draft:
    """`donors` holds a picture of each missing thing. The draft has no deeds if nothing could be done."""
    draft = Draft(image, verdict, editable)
    placings = [finding.placing for finding in verdict.findings if finding.placing]

    def wrong(aspect: Aspect) -> list[Finding]:
        return [finding for finding in verdict.unmet if finding.aspect is aspect]

    for finding in wrong(Aspect.COUNT):
        _remove_surplus(draft, finding)
    for finding in wrong(Aspect.COLOUR):
        _recolour(draft, finding)
    for placing in filter(None, (finding.placing for finding in wrong(Aspect.POSITION))):
        draft = _moved(draft, placing, placings)
    for thing in dict.fromkeys(finding.thing for finding in wrong(Aspect.PRESENCE) + wrong(Aspect.COUNT)):
        draft = _with_enough(draft, thing, donors.get(thing), placings)
    return draft


def _remove_surplus(draft: Draft, finding: Finding) -> None:
    """The least clear go first, then the smallest."""
    thing, removable = finding.thing, filter(draft.can_change, finding.at_fault)
    surplus = len(finding.at_fault) - (thing.count or 1)
    for instance in sorted(removable, key=lambda each: (each.presence, each.area))[:surplus]:
        draft.erase(thing, instance)
        draft.deeds.append(f"removed one of the {thing.name}")


def _recolour(draft: Draft, finding: Finding) -> None:
    thing = finding.thing
    for instance in finding.at_fault:
        if len(thing.colours) == 1 and instance in draft.standing[thing] and draft.can_change(instance):
            draft.recolour(instance, thing.colours[0])
            draft.deeds.append(f"made the {thing.noun} {thing.colours[0]}")


def _with_enough(draft: Draft, thing: Thing, donor: Cutout | None, placings: Sequence[Placing]) -> Draft:
    """More of a thing that is there are copies of the clearest one."""
    there = [instance for instance in draft.standing[thing] if not instance.may_be_a_piece]
    if single := next((instance for instance in there if instance.most == 1), None):
        donor = draft.cut(single)
    if donor is None:
        return draft
    for _ in range(int(max((thing.count or 1) - sum(instance.most for instance in there), 0))):
        deed = f"added one of the {thing.name}" if there else f"added the {thing.name}"
        # Where its stated place is cramped, it is better put down anywhere and the two then rearranged.
        trials = (
            _added(copy(draft), thing, donor, deed, heeded, placings)
            for heeded in ([placings, []] if placings else [[]])
        )
        draft = min(filter(None, trials), key=lambda trial: trial.disturbance, default=draft)
    return draft


def _added(
    draft: Draft,
    thing: Thing,
    donor: Cutout,
    deed: str,
    heeded: Sequence[Placing],
    placings: Sequence[Placing],
) -> Draft | None:
    if not _paste(draft, thing, donor, heeded):
        return None
    draft.deeds.append(deed)
    for placing in (each for each in placings if thing in (each.thing, each.other)):
        if not _holds(draft, placing):
            draft = _moved(draft, placing, placings)
            draft.disturbance += MISPLACED * (not _holds(draft, placing))
    return draft


def _moved(draft: Draft, placing: Placing, placings: Sequence[Placing]) -> Draft:
    """Of moving either thing, swapping them and moving them apart, whichever disturbs least."""
    ends = {placing.thing: 1, **({placing.other: -1} if placing.other else {})}
    places = {
        thing: draft.standing[thing][0].box.centre
        for thing in ends
        if thing.is_subject and draft.standing[thing] and draft.can_change(draft.standing[thing][0])
    }
    moves = [{thing: place} for thing, place in places.items()]
    if len(places) == 2:
        axis, sign = DIRECTIONS[placing.side]
        apart = {thing: 0.5 + sign * end / 4 for thing, end in ends.items()}
        moves.append(dict(zip(places, reversed(places.values()), strict=True)))
        moves.append({thing: (0.5, at) if axis else (at, 0.5) for thing, at in apart.items()})
    cutouts = {thing: draft.cut(draft.standing[thing][0]) for thing in places}
    lifts = ({thing: cutouts[thing]._replace(centre=to) for thing, to in move.items()} for move in moves)
    trials = filter(None, (_tried(copy(draft), lifted, placings) for lifted in lifts))
    return min(trials, key=lambda trial: trial.disturbance, default=draft)


def _tried(draft: Draft, lifted: Mapping[Thing, Cutout], placings: Sequence[Placing]) -> Draft | None:
    for thing in lifted:
        draft.erase(thing, draft.standing[thing][0])
        draft.disturbance += ERASING
        draft.deeds.append(f"moved the {thing.name}")
    return draft if all(_paste(draft, thing, cutout, placings) for thing, cutout in lifted.items()) else None


def _paste(draft: Draft, thing: Thing, cutout: Cutout, placings: Sequence[Placing]) -> bool:
    own = [placing for placing in placings if thing in (placing.thing, placing.other)]
    return draft.paste(thing, cutout, partial(_fits, draft, thing, own), cutout.centre)


def _fits(draft: Draft, thing: Thing, placings: Sequence[Placing], box: Box) -> bool:
    return all(_holds(draft, placing, {thing: box}) for placing in placings)


def _holds(draft: Draft, placing: Placing, assumed: Mapping[Thing, Box] = {}) -> bool:
    """True also while one of its things is not in the picture."""

    def boxes(thing: Thing | None) -> Sequence[Box | None]:
        if thing is None or thing in assumed:
            return [assumed[thing] if thing else None]
        return [instance.box for instance in draft.standing[thing]]

    ratio = draft.sketch.shape[1] / draft.sketch.shape[0]
    statuses = [
        position_status(box, placing.side, other, ratio, clearly=True)
        for box in filter(None, boxes(placing.thing))
        for other in boxes(placing.other)
    ]
    return not statuses or Status.MET in statuses

"""From an image and a prompt's requirements to a verdict, with one pass of the segmenter."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from ..concepts import Kind
from ..segmenting.segmenter import PRESENT, Instance, Segmentation, Segmenter
from .colours import Swatches
from .positions import position_status
from .requirements import Placing, Requirements, Thing
from .verdict import Aspect, Finding, Status, Verdict

TOUCHING = "the segmenter cannot separate things that touch"
WHOLE = 0.6  # the overlap from which two masks are of one thing
MOST_COUNTED = 10  # Past this, neither the models nor the segmenters count.


def check(
    image: Tensor, wanted: Requirements, segmenter: Segmenter, unseeable: Collection[str] = ()
) -> Verdict:
    """`image` is [height, width, channels]. The segmenter is known to be blind to the `unseeable` nouns."""
    if not wanted.things:
        return Verdict([], {}, {})
    if image.sum().isnan():
        raise ValueError(
            "The image has NaN pixels, so it cannot be checked. A half-precision VAE or model that overflows "
            "is the usual cause: start ComfyUI with --fp32-vae."
        )
    return verdict_on(image, wanted, segmenter.segment(image[None], wanted.nouns), 0, unseeable)


def verdict_on(
    image: Tensor, wanted: Requirements, segmentation: Segmentation, row: int, unseeable: Collection[str] = ()
) -> Verdict:
    """For one image of a segmentation whose first queries are `wanted.nouns`."""
    swatches = Swatches(image, wanted, segmentation.logits.shape[-2:])
    presences = dict(zip(wanted.nouns, segmentation.presence[row].tolist(), strict=False))
    found_by_noun = _found(wanted, segmentation, row)
    instances: dict[Thing, Sequence[Instance]] = {}
    findings: list[Finding] = []
    for noun, found in found_by_noun.items():
        namesakes = [thing for thing in wanted.things if thing.noun == noun]
        for thing, own in zip(namesakes, _shared_out(found, namesakes, swatches), strict=True):
            instances[thing] = own
            doubt = _doubt(
                thing, sum(each.count or 1 for each in namesakes), found, presences[noun], noun in unseeable
            )
            findings += _findings(thing, own, doubt, swatches)
    ratio = image.shape[1] / image.shape[0]
    for placing in wanted.placings:
        others = instances[placing.other] if placing.other else [None]
        findings.append(_position(placing, instances[placing.thing], others, ratio))
    presence = {thing: presences[thing.noun] for thing in wanted.things}
    return Verdict(findings, instances, presence)


def _found(wanted: Requirements, segmentation: Segmentation, row: int) -> dict[str, list[Instance]]:
    kinds = [{thing.kind for thing in wanted.things if thing.noun == noun} for noun in wanted.nouns]
    subjects = {query for query, own in enumerate(kinds) if Kind.SUBJECT in own}
    found = [
        segmentation.instances(row, query, sorted(subjects - {query}) if query in subjects else ())
        for query in range(len(kinds))
    ]
    owners = [instance for query in subjects for instance in found[query]]
    return {
        noun: [each for each in instances if own != {Kind.PART} or not subjects or _is_part_of(each, owners)]
        for noun, own, instances in zip(wanted.nouns, kinds, found, strict=True)
    }


def _is_part_of(part: Instance, owners: Sequence[Instance]) -> bool:
    """Asked for a shirt that it cannot see, a segmenter marks the whole wearer, or something else."""
    overlaps = [float((part.mask & owner.mask).sum() / (part.mask | owner.mask).sum()) for owner in owners]
    return 0 < max(overlaps, default=0) < WHOLE


def _shared_out(
    found: Sequence[Instance], things: Sequence[Thing], swatches: Swatches
) -> list[list[Instance]]:
    """Things of one noun, such as a red cup and a blue cup, each get the instances nearest their colour."""
    if len(things) == 1 or not found:
        return [list(found) for _ in things]
    fit = np.array([[swatches.fit(thing, instance) for instance in found] for thing in things])
    seats = [index for index, thing in enumerate(things) for _ in range(min(thing.count or 1, len(found)))]
    taken = dict(zip(*linear_sum_assignment(fit[seats].T, maximize=True), strict=True))
    owners = [seats[taken[each]] if each in taken else fit[:, each].argmax() for each in range(len(found))]
    return [
        [each for each, owner in zip(found, owners, strict=True) if owner == i] for i in range(len(things))
    ]


def _doubt(
    thing: Thing, needed: int, found: Sequence[Instance], presence: float, unseeable: bool
) -> str | None:
    """Why finding none, or too few, would not show that any is missing."""
    if len(found) < needed <= sum(instance.most for instance in found):
        return TOUCHING
    it, them = ("they", "them") if thing.is_plural else ("it", "it")
    if unseeable:
        return f"the segmenter does not find {them} even when {it} {thing.verb} drawn alone"
    if not thing.is_subject:
        return f"{it} may be hidden, small or vague"
    if not found and presence >= PRESENT:
        return f"the segmenter cannot tell {them} from what is round {them}"
    return None


def _findings(
    thing: Thing, own: Sequence[Instance], doubt: str | None, swatches: Swatches
) -> Iterator[Finding]:
    if own:
        yield Finding(thing, Aspect.PRESENCE, Status.MET, f"{thing.noun} found")
    elif doubt:
        yield Finding(thing, Aspect.PRESENCE, Status.UNKNOWN, f"{thing.name} not found, but {doubt}")
    else:
        yield Finding(thing, Aspect.PRESENCE, Status.UNMET, f"no {thing.name} found")
    if thing.count and thing.is_subject:
        yield _count(thing, thing.count, own, doubt)
    if thing.colours:
        yield swatches.finding(thing, own)


def _count(thing: Thing, count: int, own: Sequence[Instance], doubt: str | None) -> Finding:
    whole = [instance for instance in own if not instance.may_be_a_piece]
    name = thing.name if thing.colours else thing.noun  # not "2 2girls"
    seen = f"{count} {name} wanted, and {len(whole)} found"
    if count > MOST_COUNTED:
        return Finding(thing, Aspect.COUNT, Status.UNKNOWN, f"{count} {name} are too many to count")
    if len(whole) == count and len({instance.most for instance in whole}) > 1:
        return Finding(thing, Aspect.COUNT, Status.UNKNOWN, f"{seen}, but {TOUCHING}")
    if len(whole) == count:
        return Finding(thing, Aspect.COUNT, Status.MET, seen)
    if len(whole) > count:
        return Finding(thing, Aspect.COUNT, Status.UNMET, seen, whole)
    if doubt or len(own) >= count:
        return Finding(thing, Aspect.COUNT, Status.UNKNOWN, f"{seen}, but {doubt or 'some may be hidden'}")
    return Finding(thing, Aspect.COUNT, Status.UNMET, seen)


def _position(
    placing: Placing, own: Sequence[Instance], others: Sequence[Instance | None], aspect_ratio: float
) -> Finding:
    """Where there are several, any one may meet it."""
    thing, side, other = placing
    statuses = {
        position_status(a.box, side, b.box if b else None, aspect_ratio) for a, b in product(own, others)
    }
    where = f"{side.value} the {other.name}" if other else side.of_the_picture
    if Status.MET in statuses:
        status, seen = Status.MET, f"the {thing.name} {thing.verb} {where}"
    elif statuses == {Status.UNMET}:
        status, seen = Status.UNMET, f"the {thing.name} {thing.verb} not {where}"
    else:
        reason = "it is too close to call" if statuses else "something was not found"
        status, seen = Status.UNKNOWN, f"whether the {thing.name} {thing.verb} {where}, as {reason}"
    return Finding(thing, Aspect.POSITION, status, seen, placing=placing)

"""The fixes that PiCo Auto tries, in order: the one that changes least and costs least comes first."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from ....pico_core.auto.policy import Attempt, Fix, NotApplicableError
from ....pico_core.control.balanced import BalancedControl
from ....pico_core.picking.candidates import DEFAULT_RATIO, draw_candidates
from ....pico_core.picking.methods import BalancedPicking
from ....pico_core.picking.search import ranked, scored_previews, until_passed
from ..control.patch import control_for, wrappers_for
from ..picking.previews import SeedPreviewer
from ..repair.repairs import repairs
from ..run_log import RunLog
from ..sampling.renderer import SOLO_STEPS, Renderer

REPAIRS = 4
REPAIRS_FIRST = 2  # After two have failed, a fresh start is worth its higher price.
UPDATES = 3  # of the control's masks. Each costs a decode.
JOINT_EDIT = 0.15  # what the control adds to a render in joint attention


def fixes(renderer: Renderer, new_seed: bool, can_render: bool) -> Iterator[Fix]:
    """Without `can_render`, the job cannot be run again from its start."""
    mending = repairs(renderer, REPAIRS)
    yield from islice(mending, REPAIRS_FIRST)
    if can_render and new_seed:
        yield Fix("Another seed", partial(_with_another_seed, renderer))
    if can_render:
        yield Fix("Attention control", partial(_with_control, renderer))
    yield from mending


def _with_another_seed(renderer: Renderer, _: Attempt) -> Attempt:
    job, previewer = renderer.job, SeedPreviewer(renderer, BalancedPicking())
    steps = len(previewer.plan.steps)
    renderer.require(job.steps + steps, decodes=2)
    left = renderer.budget.limit - renderer.budget.spent - renderer.price(job.steps, decodes=1)
    seeds = draw_candidates(job.derived_seed("search"), 1, DEFAULT_RATIO).seeds
    most = int(left // renderer.price(steps, decodes=1))
    best = ranked(scored_previews(seeds, previewer, previewer.scorer), until_passed(1, most))[0]
    if not best.passed:
        raise NotApplicableError("no preview was right")
    return renderer.checked(renderer.sample(job.reseeded(best.seed)), f"rendered seed {best.seed} instead")


def _with_control(renderer: Renderer, _: Attempt) -> Attempt:
    job, prompt = renderer.job, renderer.prompt
    try:
        control = control_for(
            job.model, renderer.vae, prompt, renderer.segmenter, BalancedControl(updates=UPDATES)
        )
    except ValueError as refusal:
        raise NotApplicableError("it does not work on this model or text encoder") from refusal
    to_place = 2 * len(prompt.requirements.placings)
    besides = renderer.price(JOINT_EDIT * job.steps * bool(control.transformer), decodes=UPDATES)
    renderer.require(
        job.steps + SOLO_STEPS * to_place, decodes=1.5 + to_place + besides / renderer.decode_price
    )
    renderer.budget.spend(besides)
    controlled = replace(job, wrappers=(*job.wrappers, *wrappers_for(control, [renderer], RunLog())))
    return renderer.checked(
        renderer.sample(controlled), "rendered the same seed again, with attention control"
    )

"""The steps of a run at which its preview calls the model."""

PUBLISHED_STEPS = 5  # guided steps, from which the paper's previews begin to help on SD 2.1
HORIZON = 0.5  # of the run. By then the layout is settled, and the predicted clean image shows it.
FLOW_HORIZON = 0.8  # A flow model stays noisy for longer.


def preview_steps(steps: int, flow: bool, calls: int | None = None) -> tuple[int, ...]:
    """Unless `calls` is given, a short run gets fewer."""
    calls = calls or min(max(steps // 2, 2), PUBLISHED_STEPS)
    last = min(max(int(steps * (FLOW_HORIZON if flow else HORIZON)), calls - 1), steps - 1)
    return tuple(sorted({round(last * call / max(calls - 1, 1)) for call in range(calls)}))

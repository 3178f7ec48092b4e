"""Renders and judges trials. Import it only after the host has been entered."""

import base64
import io
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial

import comfy.utils
import torch
from torch import Tensor
from torchvision.transforms.functional import to_pil_image

from ...pico_core.checking.check import check
from ...pico_core.checking.verdict import Status
from ..harness.rig import Rig, miniature_rig
from ..miniature import judge
from .calls import counting
from .degraded import FAULTS
from .detector import Detector
from .methods import METHODS, ON_REQUEST, ORACLE, oracle
from .own_model import own_rig
from .setting import Setting
from .summary import Record
from .trials import Trial

THUMBNAIL = 192


class Worker:
    @torch.inference_mode()
    def __init__(self, setting: Setting) -> None:
        comfy.utils.set_progress_bar_enabled(False)
        rig = own_rig(setting.files, setting.segmenter) if setting.files else miniature_rig(setting.miniature)
        if setting.degrade:
            rig = rig.but(segmenter=FAULTS[setting.degrade](rig.segmenter))
        self._calls: Counter[str] = Counter()
        self._rig = (rig if setting.files else counting(rig, self._calls)).but(**setting.rig)
        if setting.halves:
            self._rig = self._rig.but(
                control_inputs=self._rig.control_inputs | {"masks": torch.eye(2)[:, None]}
            )
        self._padding = setting.padding and f", {setting.padding}"
        self._read = Detector().read if setting.files else judge.read
        if setting.files:  # Loading the networks is no part of the first method's time.
            METHODS["pick_only"](self._rig.but(steps=1, ratio=1), 0)

    @torch.inference_mode()
    def run(self, trial: Trial, methods: Sequence[str]) -> list[Record]:
        """One record a method."""
        rig = self._rig.but(prompt=trial.prompt.text + self._padding)
        _ = rig.positive, rig.negative  # Nor is encoding the prompt.
        (width, height), solver = rig.size, f"{rig.sampler_name}, {rig.scheduler}"
        shared = {
            "prompt": trial.prompt.text,
            "task": trial.prompt.task,
            "seed": trial.seed,
            "sampling": f"{width}×{height}, {solver}, {rig.steps} steps, CFG {rig.cfg:g}",
        }
        return [shared | self._record(rig, trial, method) for method in methods]

    def _record(self, rig: Rig, trial: Trial, method: str) -> Record:
        wanted = trial.prompt.requirements
        with_judge = {ORACLE: partial(oracle, is_right=lambda image: self._read(image).passes(wanted))}
        self._calls.clear()
        start = time.perf_counter()
        image, verdict = (METHODS | ON_REQUEST | with_judge)[method](rig, trial.seed)
        seconds, reading = time.perf_counter() - start, self._read(image)
        calls = dict(self._calls)
        verdict = verdict or check(image, rig.concepts.requirements, rig.segmenter)
        return {
            "method": method,
            "right": reading.passes(wanted),
            "passed": verdict.passed,
            "unchecked": verdict.passed and bool(verdict.having(Status.UNKNOWN)),
            "malformed": reading.malformed > 0,
            "flawed": reading.flaws > 0,
            "seconds": seconds,
            "calls": calls,
            "picture": _thumbnail(image),
        }


def _thumbnail(image: Tensor) -> str:
    """A small JPEG in base64."""
    picture, file = to_pil_image(image[..., :3].nan_to_num().movedim(-1, 0)), io.BytesIO()
    picture.thumbnail((THUMBNAIL, THUMBNAIL))
    picture.save(file, "JPEG", quality=85)
    return base64.b64encode(file.getvalue()).decode()

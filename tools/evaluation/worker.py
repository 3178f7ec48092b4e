"""Renders and judges trials. Import it only after the host has been entered."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import comfy.latent_formats
import comfy.sd
import comfy.utils
import torch

from ...nodes.host.cost import EvaluationCounter
from ...nodes.host.segmenter_files import DEFAULT_FOLDER
from ...nodes.segmenter_loader import SegmenterLoader
from ..methods import ABLATIONS, METHODS
from ..miniature.judge import judge
from ..rig import Rig, miniature_rig
from .degraded import Degraded
from .detector import DetectorJudge
from .setting import Setting, Trial


class Worker:
    @torch.inference_mode()
    def __init__(self, setting: Setting) -> None:
        comfy.utils.set_progress_bar_enabled(False)
        self._rig = _rig(setting)
        self._counter = EvaluationCounter(self._rig.model)
        self._detector = DetectorJudge() if setting.checkpoint else None

    @torch.inference_mode()
    def run(self, trial: Trial, methods: Sequence[str]) -> list[dict[str, Any]]:
        """One record a method. A prompt that cannot be judged is not rendered, and gets no verdict."""
        rig = self._rig.but(prompt=trial.prompt)
        records: list[dict[str, Any]] = [
            {"prompt": trial.prompt, "seed": trial.seed, "method": m} for m in methods
        ]
        if self._detector is None:
            verdict_on = partial(judge, named=trial.things)
        elif wanted := self._detector.wanted(rig.concepts.concepts):
            verdict_on = partial(self._detector.judge, wanted=wanted)
        else:
            return records
        for record in records:
            self._counter.evaluations, start = 0, time.perf_counter()
            image = (METHODS | ABLATIONS)[record["method"]](rig, trial.seed)
            record.update(seconds=time.perf_counter() - start, evaluations=self._counter.evaluations)
            record.update(asdict(verdict_on(image)))
        return records


def _rig(setting: Setting) -> Rig:
    if setting.checkpoint:
        segmenter = SegmenterLoader.execute(setting.segmenter or DEFAULT_FOLDER)[0]
        model, clip, vae, _ = comfy.sd.load_checkpoint_guess_config(str(setting.checkpoint))
        side = 512 if isinstance(model.model.latent_format, comfy.latent_formats.SD15) else 1024
        rig = Rig(model, clip, vae, segmenter, (side, side))
    else:
        rig = miniature_rig(setting.miniature)
    if setting.degrade:
        rig = rig.but(segmenter=Degraded(rig.segmenter, setting.degrade))
    return rig.but(**setting.rig)

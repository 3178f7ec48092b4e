"""Counts the floating-point operations of whole runs without waiting for them.

The nodes and the host run as always. Each network call runs on shapes alone, under torch's
counter, and hands back noise. Text encoders are not counted.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import torch
from comfy.ldm.flux.model import Flux
from comfy.ldm.models.autoencoder import AutoencoderKL, AutoencodingEngine
from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from comfy.taesd import taesd
from torch import Tensor, nn
from torch._subclasses import FakeTensorMode
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._pytree import register_dataclass, tree_map_only
from torch.utils.flop_counter import FlopCounterMode

from ...nodes.host.control.transformer_edit import OVERRIDE
from ...pico_core.segmenting.clipseg import ClipSeg
from ...pico_core.segmenting.heat_maps import HeatMaps

register_dataclass(HeatMaps)  # so that its tensors are replaced with noise too

NETWORK_CALLS = (
    (UNetModel, "_forward"),
    (Flux, "_forward"),
    (AutoencoderKL, "decode"),
    (AutoencodingEngine, "decode"),
    (AutoencoderKL, "encode"),
    (AutoencodingEngine, "encode"),
    (taesd.Decoder, "forward"),
    (ClipSeg, "segment"),
)


@contextmanager
def flop_counter() -> Iterator[FlopCounterMode]:
    # The counter does not know every fused attention kernel.
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        yield counter


class Meter:
    def __init__(self) -> None:
        self._operations = 0
        self._known: dict[tuple[Hashable, ...], tuple[int, Any]] = {}
        self._shapes_alone = FakeTensorMode(allow_non_fake_inputs=True)

    def count(self, work: Callable[[], object]) -> float:
        """In TFLOP."""
        self._operations = 0
        # The control warns if no pass of a run reaches its hook, so a model's are counted anew.
        self._known = {
            key: known for key, known in self._known.items() if not isinstance(key[0], Flux | UNetModel)
        }
        with self._networks_metered():
            work()
        return self._operations / 1e12

    @contextmanager
    def _networks_metered(self) -> Iterator[None]:
        with ExitStack() as patches:
            for kind, name in NETWORK_CALLS:
                patches.enter_context(mock.patch.object(kind, name, self._metered(getattr(kind, name))))
            yield

    def _metered(self, call: Callable[..., Any]) -> Callable[..., Any]:
        def metered(network: nn.Module, *args: Any, **kwargs: Any) -> Any:
            signature = network, *map(_signature, args)
            if signature not in self._known:
                with self._shapes_alone, flop_counter() as counter:
                    result = call(network, *args, **kwargs)
                self._known[signature] = counter.get_total_flops(), result
            operations, result = self._known[signature]
            self._operations += operations
            if isinstance(result, HeatMaps) and result.embeddings is not None:
                # A map that marks everything fails no check, so each method takes its shortest path.
                return HeatMaps(torch.ones(result.logits.shape), torch.ones(result.embeddings.shape))
            return tree_map_only(
                Tensor, lambda t: torch.rand(t.shape, dtype=t.dtype, device=t.device), result
            )

        return metered


def _signature(argument: Any) -> Hashable:
    """All that the cost of a call depends on: shapes, and where and for how many tokens it is patched."""
    if isinstance(argument, dict):
        edits = argument[OVERRIDE].edits if OVERRIDE in argument else ()
        tokens = tuple(len(weighted.tokens) for _, weighted in edits)
        return "attn2" in argument.get("patches_replace", {}), tokens, *argument.get("cond_or_uncond", ())
    return argument.shape if isinstance(argument, Tensor) else None

"""Adds the LoRAs' outputs to a network's layers, for the length of one call."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from .adapters import Adapter, Adapters

# From a layer's name and output, to each LoRA's mask: [LoRAs, ...], with the output's axes and one channel.
type Masks = Callable[[str, Tensor], Tensor]
type Hook = Callable[[nn.Module, tuple[Tensor, ...], Tensor], None]


class Layers:
    """The adapters of all LoRAs. They go to the device at first use, and leave it with this object."""

    def __init__(self, loras: Sequence[Adapters]) -> None:
        self.adapters: dict[str, list[tuple[int, Adapter]]] = {}
        for index, lora in enumerate(loras):
            for name, own in lora.items():
                self.adapters.setdefault(name, []).extend((index, adapter) for adapter in own)
        self._moved: dict[tuple[str, torch.device, torch.dtype], list[tuple[int, Adapter]]] = {}
        self._modules: dict[nn.Module, dict[str, nn.Module]] = {}
        self.used = False

    @property
    def bytes(self) -> int:
        return sum(adapter.bytes for layer in self.adapters.values() for _, adapter in layer)

    def moved(self, name: str, like: Tensor) -> list[tuple[int, Adapter]]:
        """One layer's adapters, each with its LoRA's index."""
        key, self.used = (name, like.device, like.dtype), True
        if key not in self._moved:
            self._moved[key] = [(index, adapter.to(like)) for index, adapter in self.adapters[name]]
        return self._moved[key]

    def adding(self, name: str, masks: Masks) -> Hook:
        def hook(_: nn.Module, inputs: tuple[Tensor, ...], out: Tensor) -> None:
            x, own = inputs[0].to(out.dtype), masks(name, out)
            for index, adapter in self.moved(name, out):
                adapter.add(x, out, own[index])

        return hook

    def modules_of(self, network: nn.Module) -> dict[str, nn.Module]:
        if network not in self._modules:  # TorchCompileModel puts a wrapper round the diffusion model.
            named = network.named_modules()
            self._modules[network] = {name.replace("._orig_mod", ""): module for name, module in named}
        return self._modules[network]

    @contextmanager
    def hooked(self, network: nn.Module, hook_for: Callable[[str], Hook]) -> Iterator[None]:
        modules = self.modules_of(network)
        # A compiled graph never rechecks hooks, so it would have these always or never.
        with ExitStack() as hooks, torch.compiler.set_stance("force_eager"):
            for name in self.adapters:
                hooks.callback(modules[name].register_forward_hook(hook_for(name)).remove)
            yield

    @contextmanager
    def masked(self, network: nn.Module, masks: Masks) -> Iterator[None]:
        with self.hooked(network, partial(self.adding, masks=masks)):
            yield


def spread(weights: Tensor, out: Tensor) -> Tensor:
    """Weights for the LoRAs and an output's first axes, with axes of 1 for its others."""
    return weights.reshape(*weights.shape, *[1] * (out.ndim + 1 - weights.ndim))

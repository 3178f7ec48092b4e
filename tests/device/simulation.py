"""A second device for machines without one. Its tensors live on the CPU, and follow a GPU's rules."""

import weakref
from collections import Counter

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

CPU, SECOND = torch.device("cpu"), torch.device("privateuseone", 0)
PLACE = {"device": SECOND, "is_cpu": False}
# These need a value on the CPU, or give a result whose shape depends on values.
WAITING = {
    *("item", "tolist", "__bool__", "__float__", "__int__", "__index__", "__format__", "__contains__"),
    *("equal", "allclose", "nonzero", "argwhere", "masked_select", "unique", "bincount"),
}
SHAPES_ONLY = {"__get__", "__set__", "_has_compatible_shallow_copy_type", "_parse_to", "view_as", "expand_as"}


def on_second(tensor):
    """The mark is on the storage, so views and parameters carry it as they would a real device."""
    return hasattr(tensor.untyped_storage(), "on_second")


def tensors_in(*values):
    found = [value for value in values if isinstance(value, Tensor)]
    return found + [
        each for value in values if isinstance(value, list | tuple) for each in tensors_in(*value)
    ]


class AnyDeviceGenerator(torch.Generator):
    """Samplers make a generator on the latent's device."""

    def __new__(cls, device=CPU):
        return super().__new__(cls)


class SecondDevice(TorchFunctionMode):
    """Raises where devices are mixed, and counts uploads, downloads, waits and the bytes in use."""

    def __init__(self):
        super().__init__()
        self.counts, self.used = Counter(), 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, function.__name__
        if name == "__get__" and function.__self__.__name__ in PLACE and on_second(args[0]):
            return PLACE[function.__self__.__name__]
        if name in SHAPES_ONLY:
            return function(*args, **kwargs)
        if name in ("to", "cpu", "type_as"):
            return self._to(args[0], *(args[1:] if name != "cpu" else [CPU]), **kwargs)
        tensors = tensors_in(*args, *kwargs.values())
        there = [tensor for tensor in tensors if on_second(tensor)]
        if kwargs.get("device") is not None or (name.startswith("new_") and there):
            return self._made(function, args, kwargs)
        if there:
            self._check(name, args, tensors, there)
        result = function(*args, **kwargs)
        return self._marked(result) if there and name != "copy_" else result

    def _check(self, name, args, tensors, there):
        here = [tensor for tensor in tensors if not on_second(tensor) and tensor.ndim]
        if name in ("numpy", "__array__"):
            raise TypeError("can't convert a tensor on the second device to numpy")
        indexing = name in ("__getitem__", "__setitem__")
        indices = tensors_in(args[1]) if indexing else []
        if name in WAITING or any(index.dtype == torch.bool or not index.ndim for index in indices):
            self.counts["waits"] += 1
        if name == "copy_" or (name == "__setitem__" and not indices):
            if len(there) < len(tensors):
                self._count_transfer(on_second(args[0]))
        elif (
            indexing and on_second(args[0]) and all(any(each is index for index in indices) for each in here)
        ):
            parts = args[1] if isinstance(args[1], tuple) else [args[1]]
            number = name == "__setitem__" and bool(indices) and not isinstance(args[2], Tensor)
            self.counts["uploads"] += (
                len(here) + number + sum(isinstance(each, list | tuple) for each in parts)
            )
        elif here:
            raise RuntimeError(f"Expected all tensors to be on the same device, in {name}")

    def _to(self, tensor, *args, copy=False, **kwargs):
        if args and isinstance(args[0], Tensor):
            args = SECOND if on_second(args[0]) else CPU, args[0].dtype
        device, dtype, _, _ = torch._C._nn._parse_to(*args, **kwargs)
        there = on_second(tensor) if device is None else device.type == SECOND.type
        if not there and not on_second(tensor):
            return tensor.to(*args, copy=copy, **kwargs)
        if moves := there != on_second(tensor):
            self._count_transfer(there)
        result = tensor.to(dtype or tensor.dtype, copy=copy or moves)
        return self._marked(result) if there else result

    def _made(self, function, args, kwargs):
        there = torch.device(kwargs.get("device") or SECOND).type == SECOND.type
        result = function(*args, **kwargs | ({"device": CPU} if there else {}))
        if function.__name__ in ("tensor", "as_tensor", "new_tensor"):
            source = args[-1]
            if there != (isinstance(source, Tensor) and on_second(source)):
                self._count_transfer(there)
                result = result.clone()
        return self._marked(result) if there else result

    def _count_transfer(self, upwards):
        self.counts["uploads" if upwards else "downloads"] += 1

    def _marked(self, result):
        for tensor in tensors_in(result):
            if not on_second(tensor):
                storage = tensor.untyped_storage()
                storage.on_second = True
                self.used += storage.nbytes()
                weakref.finalize(storage, self._freed, storage.nbytes())
        return result

    def _freed(self, size):
        self.used -= size

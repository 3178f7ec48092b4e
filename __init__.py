"""PiCo for ComfyUI: the entry point."""

from .nodes.extension import comfy_entrypoint

__all__ = ["comfy_entrypoint"]

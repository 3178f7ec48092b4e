"""The control, attached to ComfyUI's sampler and attention."""

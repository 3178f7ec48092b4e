"""Running ComfyUI's samplers, and counting what that costs."""

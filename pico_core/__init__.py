"""The method, in torch. Nothing here imports ComfyUI."""

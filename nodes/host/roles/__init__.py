"""What the role nodes need from ComfyUI."""

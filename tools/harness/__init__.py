"""A real ComfyUI to run in: in this process, as a server, and in a browser."""

"""Prompts as ComfyUI holds them: tokens and conditioning."""

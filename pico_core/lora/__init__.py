"""Confining each LoRA to one character."""

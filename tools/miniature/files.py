"""Where the miniature's weights lie."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
DECODER = "decoder.safetensors"
TEXT_ENCODER = "text_encoder.safetensors"
WEAK_ENCODER = "weak_encoder.safetensors"
T5 = "t5.safetensors"
UNET = "unet.safetensors"
TEACHER = "teacher.safetensors"  # what turbo is distilled from; not kept in WEIGHTS
TURBO = "turbo.safetensors"
SEGMENTER = "miniature-clipseg"
LORA = "lora_{}.safetensors"  # by its mark

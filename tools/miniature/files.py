"""Where the miniature's weights lie."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
DECODER = "decoder.safetensors"
TEXT_ENCODER = "text_encoder.safetensors"
T5 = "t5.safetensors"
FLUX = "flux.safetensors"
SEGMENTER = "miniature-clipseg"


def denoiser_file(recipe_name: str) -> str:
    return f"unet_{recipe_name}.safetensors"

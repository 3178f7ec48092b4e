"""Small copies of images, for showing."""

from torch import Tensor
from torch.nn import functional

THUMBNAIL_SIDE = 192


def thumbnails(images: Tensor) -> Tensor:
    """[images, height, width, channels] in 0..1 gives the same in bytes, scaled to fit THUMBNAIL_SIDE."""
    scale = THUMBNAIL_SIDE / max(images.shape[1:3])
    size = [max(round(side * scale), 1) for side in images.shape[1:3]]
    small = functional.interpolate(images.cpu().float().movedim(-1, 1), size, mode="bilinear", antialias=True)
    return (small.movedim(1, -1).nan_to_num() * 255).round().byte()

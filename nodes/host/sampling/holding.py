"""How long a pasted thing must be held before the model may paint over it."""

from scipy import ndimage
from torch import Tensor

from .job import Job

DETAIL = 12  # A thing keeps its identity while features a twelfth of its side stand out of the noise.


def release_sigma(job: Job, held: Tensor, earliest: float, looseness: float = 1.0) -> float:
    """`held` masks the things' latent cells, and `earliest` is a share of the noise schedule.

    Noise averages out over an area. So a large thing is let go early, and blends in, and a small one late.
    """
    things = ndimage.label(held.reshape(held.shape[-2:]).numpy())[1]
    ratio = looseness * (float(held.sum()) / max(things, 1)) ** 0.5 / DETAIL  # of noise to signal
    return min(ratio / (1 + ratio) if job.is_flow else ratio, job.sigma_at(earliest))

"""Makes and checks further images for one job, and counts what that costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from comfy.patcher_extension import WrapperExecutor, WrappersMP
from comfy.sd import VAE
from torch import Tensor

from ....pico_core.auto.budget import Budget, OverBudgetError
from ....pico_core.auto.policy import Attempt
from ....pico_core.checking.check import check
from ....pico_core.checking.requirements import Thing
from ....pico_core.segmenting.segmenter import Instance, Segmenter
from ..models.decoders import Decoder, VaeDecoder
from ..models.memory import Helpers, vae_beside_the_sampler
from ..text.prompt import ParsedPrompt
from .job import Job

# A VAE's decode, in evaluations. It is 1.6 for SDXL and 0.2 for Z-Image, and an encode is half of that.
UNET_DECODE, TRANSFORMER_DECODE = 2.0, 0.25
SOLO_STEPS = 4
PLAINLY = 0.8  # the presence that a thing drawn alone must reach, for the segmenter to be trusted with it


@dataclass(frozen=True, eq=False)
class Solo:
    """A picture of a thing without the rest of the prompt."""

    image: Tensor
    instances: Sequence[Instance]


@dataclass(eq=False)
class Renderer:
    job: Job  # of one image
    prompt: ParsedPrompt
    vae: VAE
    preview_decoder: Decoder
    segmenter: Segmenter
    budget: Budget = field(default_factory=Budget)
    per_step: float = 0.0  # evaluations, for estimates
    on_evaluation: Callable[[], None] = lambda: None
    evaluations: int = 0
    solos: dict[Thing, Solo | None] = field(default_factory=dict)  # None where the segmenter found nothing

    def __post_init__(self) -> None:
        self._helpers = Helpers(self.vae, self.preview_decoder, self.segmenter)
        self._helpers.place(self.job.model, self.job.latent.shape, self.job.guider.original_conds)

    @property
    def decode_price(self) -> float:
        return (
            UNET_DECODE if isinstance(self.job.model.model.diffusion_model, UNetModel) else TRANSFORMER_DECODE
        )

    @property
    def unseeable(self) -> set[str]:
        return {thing.noun for thing, solo in self.solos.items() if solo is None}

    def price(self, steps: float, decodes: float) -> float:
        return steps * self.per_step + decodes * self.decode_price

    def require(self, steps: float, decodes: float) -> None:
        """Refuses work that the budget would stop halfway."""
        if not self.budget.affords(self.price(steps, decodes)):
            raise OverBudgetError

    def sample(self, job: Job) -> Tensor:
        job = job.wrapped(WrappersMP.PREPARE_SAMPLING, self._helpers)
        return job.wrapped(WrappersMP.APPLY_MODEL, self._count).run()

    def preview(self, job: Job) -> Tensor:
        latents = job.model.model.process_latent_in(self.sample(job))
        self.budget.spend(self.decode_price)
        return self.preview_decoder(latents)[0]

    def encode(self, image: Tensor) -> Tensor:
        self.budget.spend(self.decode_price / 2)
        with vae_beside_the_sampler(self.vae):
            return self.vae.encode(image[None]).cpu().float().reshape(self.job.latent.shape)

    def checked(self, samples: Tensor, deed: str = "") -> Attempt:
        self.budget.spent += self.decode_price  # `_count` has kept this much back.
        image = VaeDecoder(self.job.model, self.vae)(self.job.model.model.process_latent_in(samples))[0]
        image = image[..., :3].float().cpu()
        return Attempt(
            samples, image, check(image, self.prompt.requirements, self.segmenter, self.unseeable), deed
        )

    def settled(self, attempt: Attempt) -> Attempt:
        """A missing thing that the segmenter cannot find even alone is no mistake."""
        if not (missing := attempt.verdict.missing):
            return attempt
        self.draw_alone(missing)
        return replace(
            attempt, verdict=check(attempt.image, self.prompt.requirements, self.segmenter, self.unseeable)
        )

    def draw_alone(self, things: Sequence[Thing], together: bool = True) -> None:
        """Fills in `solos`. A long prompt has several words that are no things: one preview shows that."""
        things = [thing for thing in things if thing not in self.solos]
        if together and len(things) > 1 and not self._draw(things):
            self.solos.update(dict.fromkeys(things))
        for thing in things:
            if thing not in self.solos and not self._draw([thing]):
                self.solos[thing] = None

    def _draw(self, things: Sequence[Thing]) -> bool:
        self.require(SOLO_STEPS, decodes=1)
        job = self.job.with_text(self.prompt.requirements.prompt_for(things), self.prompt.clip)
        blank = replace(job, latent=job.latent * 0, mask=None).reseeded(job.derived_seed(len(self.solos)))
        image = self.preview(blank.shortened(SOLO_STEPS))[..., :3].float().cpu()
        seen = self.segmenter.segment(image[None], [thing.noun for thing in things])
        for index, thing in enumerate(things):
            if plain := [each for each in seen.instances(0, index) if each.presence >= PLAINLY]:
                self.solos[thing] = Solo(image, plain)
        return any(thing in self.solos for thing in things)

    def _count(self, executor: WrapperExecutor, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        self.budget.spend(len(x), keeping=self.decode_price)
        self.evaluations += len(x)
        self.on_evaluation()
        return executor(x, *args, **kwargs)

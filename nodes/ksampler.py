from comfy.model_patcher import ModelPatcher
from comfy_api.latest import io

from ..pico_core.picking.ranking import Ranking
from ..pico_core.report import as_text
from . import inputs, sockets
from .host.displays import sampler_display
from .host.noise import Latent
from .host.sampling.job import SamplerSettings
from .host.sampling.ksampler import Noise, chosen_noise, render
from .host.text.conditioning import Conditioning


class KSampler(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoKSampler",
            display_name="PiCo KSampler",
            category=sockets.CATEGORY,
            description="A KSampler that renders a ranking's best seeds, and checks what the control made.",
            has_intermediate_output=True,
            inputs=[
                io.Model.Input("model", tooltip="From PiCo Referring Mask Control, or any other model."),
                inputs.seed("Used only when neither ranking nor noise is connected."),
                *inputs.sampler_settings(),
                io.Conditioning.Input(
                    "positive", tooltip="From PiCo Concept Parser, directly or through other nodes."
                ),
                io.Conditioning.Input("negative", tooltip="What the image should not show."),
                io.Latent.Input("latent_image", tooltip="The latent to denoise."),
                io.Float.Input(
                    "denoise", default=1.0, min=0.0, max=1.0, step=0.01, tooltip="Below 1 for image to image."
                ),
                sockets.Ranking.Input(
                    "ranking", optional=True, tooltip="Renders as many seeds as were wanted."
                ),
                io.Noise.Input(
                    "noise",
                    optional=True,
                    tooltip="Renders this noise, such as PiCo Pick Noise's, even if ranking is connected.",
                ),
            ],
            outputs=[
                io.Latent.Output("latent", tooltip="The images, best seed first."),
                io.Mask.Output(
                    "masks",
                    tooltip="The control's last masks, or those of each concept LoRA's character.",
                ),
                io.String.Output(
                    "report", tooltip="The seeds used, the check of each image, and what the control did."
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        model: ModelPatcher,
        seed: int,
        steps: int,
        cfg: float,
        sampler_name: str,
        scheduler: str,
        positive: Conditioning,
        negative: Conditioning,
        latent_image: Latent,
        denoise: float = 1.0,
        ranking: Ranking | None = None,
        noise: Noise | None = None,
    ) -> io.NodeOutput:
        chosen, images = chosen_noise(seed, ranking, noise), ranking.wanted if ranking and not noise else 1
        settings = SamplerSettings(steps, cfg, sampler_name, scheduler, denoise)
        rendered = render(model, positive, negative, latent_image, chosen, images, settings)
        return io.NodeOutput(
            rendered.latent, rendered.masks, as_text(rendered.lines), ui=sampler_display(rendered)
        )

"""A loader node for the miniature. Only the development server has it."""

from comfy_api.latest import ComfyExtension, io

from .architecture import RECIPES
from .loading import load_clip, load_model, load_vae


class MiniatureLoader(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoMiniatureLoader",
            display_name="PiCo Miniature Loader",
            category="PiCo/development",
            description="A small model that draws coloured shapes at 128×128.",
            inputs=[io.Combo.Input("recipe", options=list(RECIPES), tooltip="Which of the trained UNets.")],
            outputs=[io.Model.Output(), io.Clip.Output(), io.Vae.Output()],
        )

    @classmethod
    def execute(cls, recipe: str) -> io.NodeOutput:
        return io.NodeOutput(load_model(recipe), load_clip(), load_vae())


class MiniatureExtension(ComfyExtension):
    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return [MiniatureLoader]


def comfy_entrypoint() -> MiniatureExtension:
    return MiniatureExtension()

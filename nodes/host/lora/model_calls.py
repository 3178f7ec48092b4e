"""The LoRAs in the diffusion model's calls. Nothing stays on the model between two of them."""

from collections.abc import Sequence
from typing import Any

import torch
from comfy.model_base import BaseModel
from comfy.patcher_extension import WrapperExecutor
from comfy.samplers import CFGGuider
from torch import Tensor

from ....pico_core.lora.characters import Characters
from ....pico_core.lora.words import Words, words_of
from ..models.families import Transformer
from ..text.conditioning import Entry, Placement, context_id, place_prompt
from ..text.prompt import ParsedPrompt
from .call_masks import CallMasks, Rows
from .chain import Lora, weights_of
from .hooks import Layers, spread
from .unet import UnetCall


class ModelCalls:
    regions: Tensor  # [LoRAs, images, height, width] on the latent's cells. The owner keeps it up to date.

    def __init__(
        self,
        guider: CFGGuider,
        chain: Sequence[Lora],
        prompt: ParsedPrompt,
        characters: Characters,
        transformer: Transformer | None,
    ) -> None:
        self._transformer, self._placements = transformer, place_prompt(guider.conds, prompt)
        tokens = prompt.tokens.concepts if prompt.tokens else [()] * len(prompt.concepts)
        self._words = [words_of(who, characters, tokens) for who in characters.owners]
        self._weights = weights_of(chain, characters)
        self._shared = torch.tensor([each.shared for each in self._weights])
        if transformer is None:  # A pixel reads the text through its own LoRA, so no word has to be shared.
            self._weights = [each._replace(own=1, shared=1) for each in self._weights]
        self._entries: dict[tuple[int, object], Entry] = {}
        self._texts: dict[tuple[object, ...], Tensor] = {}
        self.layers = Layers([lora.adapters.model for lora in chain])
        self.unplaced: set[str] = set()

    def aim(self, conds: Sequence[Sequence[Entry] | None]) -> None:
        """The next model calls are for these entries."""
        self._entries = {(slot, e["uuid"]): e for slot, entries in enumerate(conds) for e in entries or ()}

    def around_model(self, executor: WrapperExecutor, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        *inputs, options = args
        model, tokens = executor.class_obj, inputs[2].shape[1]
        chunks = zip(options["cond_or_uncond"], options["uuids"], strict=False)
        rows = self._rows([self._entries.get(chunk, {}) for chunk in chunks], x, tokens)
        if self._transformer is None:
            masks = CallMasks(rows, None)
            with UnetCall(self.layers, masks, rows.text).installed(model, options) as options:
                result = executor(x, *inputs, options, **kwargs)
        else:
            references = self._transformer.references(kwargs)
            layout, bare = (self._transformer.layout(tokens, x.shape, each) for each in (references, []))
            masks = CallMasks(rows, layout, layout.keys - bare.keys)
            with self.layers.masked(model, masks):
                result = executor(x, *args, **kwargs)
        self.unplaced |= masks.unplaced
        return result

    def adapt_text(self, guider: CFGGuider, device: torch.device) -> None:
        """Anima's own text layers have run before the sampler starts, so they run again with the LoRAs."""
        if not any(".llm_adapter." in name for name in self.layers.adapters):
            return
        entries = (entry for own in guider.conds.values() for entry in reversed(own) if "t5xxl_ids" in entry)
        for entry in {context_id(entry): entry for entry in entries}.values():
            context = entry["model_conds"]["c_crossattn"]
            context.cond = self._adapted(guider.inner_model, entry, context.cond.shape[1], device)

    def _adapted(self, model: BaseModel, entry: Entry, length: int, device: torch.device) -> Tensor:
        text = self._text(entry, length, device)[:, None, : len(entry["t5xxl_ids"])]

        def masks(name: str, out: Tensor) -> Tensor:
            of_the_llm = name.endswith(("cross_attn.k_proj", "cross_attn.v_proj"))
            return spread(self._shared if of_the_llm else text, out).to(out)

        with self.layers.masked(model, masks):
            return model.extra_conds(**entry, device=device)["c_crossattn"].cond

    def _rows(self, entries: Sequence[Entry], x: Tensor, tokens: int) -> Rows:
        self.regions, self._shared = self.regions.to(x.device), self._shared.to(x.device)
        regions = [self._cropped(entry.get("area")) for entry in entries]
        images = self.regions.shape[1]
        if len(x) != images * len(entries) or any(each.shape[-2:] != x.shape[-2:] for each in regions):
            raise ValueError(
                f"PiCo Concept LoRA: the masks cover {images * len(entries)} latents of "
                f"{tuple(regions[0].shape[-2:])} cells, but the model was given {len(x)} of "
                f"{tuple(x.shape[-2:])}. Tiled Diffusion does this: give it a model without this node."
            )
        text = torch.stack([self._text(entry, tokens, x.device) for entry in entries], dim=1)
        return Rows(torch.cat(regions, dim=1), text.repeat_interleave(images, dim=1), self._shared)

    def _cropped(self, area: Sequence[int] | None) -> Tensor:
        if area is None:
            return self.regions
        (height, width), (top, left) = area[: len(area) // 2][-2:], area[-2:]
        return self.regions[..., top : top + height, left : left + width]

    def _text(self, entry: Entry, tokens: int, device: torch.device) -> Tensor:
        """[LoRAs, tokens]. No character has words in the negative."""
        placement = self._placements.get(context_id(entry)) if entry else None
        if (key := (placement, tokens, device)) not in self._texts:
            placed = (_placed(words, placement, tokens) for words in self._words)
            rows = [each.of_tokens(words, tokens) for each, words in zip(self._weights, placed, strict=True)]
            self._texts[key] = torch.stack(rows).to(device)
        return self._texts[key]


def _placed(words: Words, placement: Placement | None, tokens: int) -> Words:
    if placement is None:
        return Words()
    return Words(*([at for at in placement.spread(group, tokens) if at < tokens] for group in words))

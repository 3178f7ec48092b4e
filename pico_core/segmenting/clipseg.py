"""CLIPSeg through transformers, arranged so that one vision pass serves every query."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .heat_maps import HeatMaps


class ClipSeg(nn.Module):
    def __init__(self, folder: Path) -> None:
        # Imported here, because they would slow ComfyUI's start.
        from transformers import AutoTokenizer, CLIPSegForImageSegmentation, ViTImageProcessor

        super().__init__()
        self.network, loading = CLIPSegForImageSegmentation.from_pretrained(
            folder, local_files_only=True, output_loading_info=True
        )
        if loading["missing_keys"]:
            raise ValueError(f"its weights lack {len(loading['missing_keys'])} of CLIPSeg's tensors")
        self.tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        if len(self.tokenizer) < self.network.config.text_config.vocab_size:
            raise ValueError("its tokenizer files are missing, or belong to another model")
        self.processor = ViTImageProcessor.from_pretrained(folder, local_files_only=True)

    def embed(self, text: str) -> Tensor:
        limit = self.network.config.text_config.max_position_embeddings
        tokens = self.tokenizer(text, truncation=True, max_length=limit, return_tensors="pt").input_ids
        pooled = self.network.clip.text_model(tokens.to(self.network.device)).pooler_output
        return self.network.clip.text_projection(pooled)[0].float().cpu()

    def segment(self, images: Tensor, queries: Tensor) -> HeatMaps:
        """`queries` holds one row of `embed` a query."""
        network = self.network
        pixels, queries = (t.to(network.device, network.dtype) for t in (self._prepare(images), queries))
        seen = network.clip.vision_model(pixels, output_hidden_states=True, interpolate_pos_encoding=True)
        taps = [seen.hidden_states[layer + 1] for layer in network.extract_layers]
        maps = [network.decoder(taps, query.expand(len(images), -1)).logits for query in queries]
        embeddings = network.clip.visual_projection(seen.pooler_output)
        return HeatMaps(torch.stack(maps, dim=1).float().cpu(), embeddings.float().cpu())

    def _prepare(self, images: Tensor) -> Tensor:
        """The processor's resizing and normalising, on the CPU: not every device can antialias."""
        size = self.processor.size["height"], self.processor.size["width"]
        pixels = images[..., :3].cpu().float().movedim(-1, 1)
        pixels = functional.interpolate(pixels, size, mode="bilinear", antialias=True)
        mean, deviation = torch.tensor([self.processor.image_mean, self.processor.image_std])[..., None, None]
        return (pixels - mean) / deviation

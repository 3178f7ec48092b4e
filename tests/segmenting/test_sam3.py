"""ComfyUI's own SAM 3 class, with one trunk block and random weights."""

import comfy.model_management
import comfy.sd
import comfy.supported_models
import comfy.utils
import pytest
import torch
from comfy.model_patcher import ModelPatcher

from pico.nodes.check import Check
from pico.nodes.concept_masks import ConceptMasks
from pico.nodes.host.models.sam3 import PROPOSALS
from pico.nodes.sam3_segmenter import Sam3SegmenterNode
from pico.tools.harness.architectures import randomised

SIDE = 112
IMAGE = torch.rand(1, 40, 56, 3, generator=torch.manual_seed(0))


@pytest.fixture(scope="module")
@torch.inference_mode()
def loaded():
    config = comfy.supported_models.SAM31(
        {"image_model": "SAM31", "img_size": SIDE, "depth": 1, "window_size": 8}
    )
    config.set_inference_dtype(torch.float32, None)
    base = config.get_model({})
    detector = base.diffusion_model.detector
    detector.load_state_dict(randomised(detector))
    shallow = {"num_hidden_layers": 1, "intermediate_size": 64}
    clip = comfy.sd.CLIP(
        config.clip_target(),
        model_options={"sam3_clip_model_config": shallow, "clip_l_model_config": shallow},
    )
    clip.cond_stage_model.load_state_dict(randomised(clip.cond_stage_model))
    memory = comfy.model_management
    return ModelPatcher(base, memory.get_torch_device(), memory.unet_offload_device()), clip


def test_masks_and_presence_are_those_of_the_stock_forward_pass(loaded):
    model, clip = loaded
    network, trunk_passes = model.model.diffusion_model, []
    trunk = network.detector.backbone["vision_backbone"].trunk
    with trunk.register_forward_hook(lambda *_: trunk_passes.append(1)):
        ours = Sam3SegmenterNode.execute(model, clip)[0].segment(IMAGE, ["cat", "girl, red hat"])
    assert len(trunk_passes) == 1
    pixels = comfy.utils.common_upscale(IMAGE.movedim(-1, 1), SIDE, SIDE, "bilinear", "disabled")
    for index, text in enumerate(["cat", "girl red hat"]):
        ((encoding, options),) = clip.encode_from_tokens_scheduled(clip.tokenize(text))
        given = {"text_embeddings": encoding, "text_mask": options["attention_mask"]}
        stock = network(
            pixels.to(model.load_device), **{k: v.to(model.load_device) for k, v in given.items()}
        )
        scores, best = (stock["scores"][0].sigmoid() * stock["presence"][0].sigmoid()).cpu().topk(PROPOSALS)
        expected = (stock["masks"][0].cpu()[best].sigmoid() * scores[:, None, None]).amax(dim=0)
        assert expected.std() > 1e-3
        torch.testing.assert_close(ours.logits[0, index].sigmoid(), expected, atol=1e-5, rtol=0)
        assert ours.presence[0, index] == pytest.approx(scores[0].item())


def test_every_node_accepts_it(rig, loaded):
    rig = rig.but(segmenter=Sam3SegmenterNode.execute(*loaded)[0], prompt="a circle", steps=2, ratio=1)
    latent, _, report = rig.sample(model=rig.control(model=rig.with_auto().model), ranking=rig.score(0)[0])
    assert "Cost: about" in report
    assert "circle" in Check.execute(rig.decode(latent), rig.concepts, segmenter=rig.segmenter)[4]
    assert ConceptMasks.execute(IMAGE, rig.concepts, rig.segmenter)[0].shape == (1, 40, 56)


def test_another_checkpoint_is_refused(rig, loaded):
    with pytest.raises(ValueError, match="not SAM 3"):
        Sam3SegmenterNode.execute(rig.model, loaded[1])
    with pytest.raises(ValueError, match="clip is not SAM 3's"):
        Sam3SegmenterNode.execute(loaded[0], rig.clip)

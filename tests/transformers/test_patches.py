"""The host's own patches for transformers, on the miniature Flux."""

import pytest
from comfy_extras.nodes_cfg import CFGNorm
from comfy_extras.nodes_easycache import EasyCacheNode, LazyCacheNode
from comfy_extras.nodes_model_advanced import ModelSamplingFlux
from comfy_extras.nodes_nag import NAGuidance
from comfy_extras.nodes_slg import SkipLayerGuidanceDiT

from pico.tests.compat.order import assert_both_act_in_either_order
from pico.tests.compat.parts import with_lora

PATCHES = {
    "LoRA": lambda model: with_lora(model, "diffusion_model.img_in.weight"),
    "shift": lambda model: ModelSamplingFlux().patch(model, 1.15, 0.5, 512, 512)[0],
    "skip-layer guidance": lambda model: SkipLayerGuidanceDiT.execute(model, 1.0, 0.0, 1.0, "1", "1")[0],
    "NAG": lambda model: NAGuidance.execute(model, 5.0, 0.5, 1.5)[0],
    "CFG norm": lambda model: CFGNorm.execute(model, 1.0)[0],
    "EasyCache": lambda model: EasyCacheNode.execute(model, 1.0, 0.15, 0.95, False)[0],
    "LazyCache": lambda model: LazyCacheNode.execute(model, 1.0, 0.15, 0.95, False)[0],
}


@pytest.mark.parametrize("theirs", PATCHES.values(), ids=PATCHES)
def test_both_act_and_the_order_does_not_matter(flux, theirs):
    assert_both_act_in_either_order(flux, theirs)


@pytest.mark.parametrize("theirs", PATCHES.values(), ids=PATCHES)
def test_a_seed_scores_the_same_alone_and_among_others(flux, theirs):
    alone, among = (
        flux.but(ratio=ratio).score(5, model=theirs(flux.model), stop_early=False)[0] for ratio in (1, 3)
    )
    assert among.entries[among.seeds.index(5)].itm == alone.entries[0].itm

"""The check that another patch and the control compose."""

from pico.tests.spies import Halves, same


def assert_both_act_in_either_order(rig, theirs):
    def ours(model):
        return rig.control(model=model, segmenter=Halves(logit=2, lead=4))

    both = rig.sample_stock(model=ours(theirs(rig.model)))
    assert same(both, rig.sample_stock(model=theirs(ours(rig.model))))
    assert not same(both, rig.sample_stock(model=theirs(rig.model)))
    assert not same(both, rig.sample_stock(model=ours(rig.model)))

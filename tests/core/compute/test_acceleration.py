import copy
import os
import subprocess
import sys

import pytest
import torch
from torch import nn

from ablatory.core.compute import acceleration, eight_bits, for_inference, has_fast_product
from ablatory.core.compute.acceleration import accelerated


@pytest.fixture(autouse=True)
def first_use():
    checks = (acceleration._has_linear, eight_bits._has_integer_product)
    for check in checks:
        check.cache_clear()
    yield
    for check in checks:
        check.cache_clear()


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(300, 200))


def test_accelerated_layers_give_torchs_outputs_and_gradients():
    plain, x = network(), torch.randn(4, 50, 300, requires_grad=True)
    results = []
    for own in (plain, accelerated(copy.deepcopy(plain))):
        output = own(x.to(own[0].bias.device)).cpu()
        results.append(
            [output, *(g.cpu() for g in torch.autograd.grad(output.square().mean(), [x, *own.parameters()]))]
        )
    torch.testing.assert_close(*results)
    packed = for_inference(copy.deepcopy(plain), repack=True)
    torch.testing.assert_close(packed(x.detach().to(packed[0].bias.device)).cpu(), results[0][0])


@pytest.mark.skipif(torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="needs an x86 CPU")
def test_this_torchs_private_operators_pass_their_check():
    """Otherwise an upgrade of torch would halve the speed in silence."""
    assert has_fast_product(torch.zeros(1))
    assert eight_bits._has_integer_product(torch.device("cpu"))


@pytest.mark.skipif(not acceleration.has_avx2(), reason="needs an x86 CPU")
def test_with_avx2_alone_the_integer_kernel_is_used_and_the_largest_values_do_not_overflow():
    script = """
import torch
from ablatory.core.compute import eight_bits as own, narrowest_fast_type
x, ones = torch.full((64, 256), 127, dtype=torch.int8), torch.ones(64)
product = own._integer_product(x, own._packed(torch.full_like(x, own._LARGEST_WEIGHT), ones), ones)
print(own._has_integer_product(x.device), narrowest_fast_type(), int(product.min()) / own._LARGEST_WEIGHT)
"""
    limits = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    said = subprocess.check_output([sys.executable, "-c", script], env=os.environ | limits, text=True)
    assert said.split() == ["True", "torch.float32", str(256 * 127.0)]


def test_a_layer_keeps_its_class_its_weights_and_its_hooks():
    layer, calls = (own := network())[0], []
    layer.register_forward_hook(lambda *_: calls.append(True))
    state = torch.get_rng_state()
    accelerated(own)(torch.zeros(1, 300, device=layer.weight.device))
    assert (type(layer), own[0].weight is layer.weight, calls) == (nn.Linear, True, [True])
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize("fault", ["absent", "other arguments", "other result", "switched off"])
def test_an_operator_that_is_absent_wrong_or_switched_off_is_not_used(monkeypatch, fault):
    def broken(real):
        return {
            "absent": lambda *_: torch.ops.mkldnn.no_such_operator(),
            "other arguments": lambda *given: torch.ops.aten.linear(*given, "none"),
            "other result": lambda *given: real(*given) + 1,
        }.get(fault, real)

    monkeypatch.setattr(acceleration, "product", broken(acceleration.product))
    monkeypatch.setattr(eight_bits, "_integer_product", broken(eight_bits._integer_product))
    monkeypatch.setenv("ABLATORY_PLAIN_TORCH", "1" if fault == "switched off" else "")
    assert type(for_inference(network(), repack=True)[0]) is nn.Linear
    assert not has_fast_product(torch.zeros(1))
    assert not eight_bits._has_integer_product(torch.device("cpu"))


def test_eight_bits_survive_an_outlying_channel_with_or_without_the_integer_kernel(monkeypatch):
    torch.manual_seed(0)
    x, linear = torch.randn(40, 256), torch.nn.Linear(256, 300).requires_grad_(False)
    x[:, 7], linear.weight[:, 7] = 100, 0
    here = eight_bits.EightBitLinear(linear.weight, linear.bias, x.device, eight_bits.Rounder())(x)
    monkeypatch.setattr(eight_bits, "_has_integer_product", lambda _: False)
    torch.testing.assert_close(
        here, eight_bits.EightBitLinear(linear.weight, linear.bias, x.device, eight_bits.Rounder())(x)
    )
    assert (here - linear(x)).std() < 0.12 * linear(x).std()

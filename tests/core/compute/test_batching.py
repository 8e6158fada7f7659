"""Running out of memory is simulated with torch's own error, raised by a hook wherever a batch is too large."""

import numpy as np
import pytest
import torch

from ablatory.core import Example, FoldData, Labelled, Question, Schedule, Target
from ablatory.core.compute import batching
from ablatory.core.compute.batching import Budget, side_by_side
from ablatory.plugins.encoders.self_supervised import SelfSupervised
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.models.ciedep import CIEDepNet
from ablatory.plugins.models.ciedep.networks import Staged
from helpers import TINY_LLM, tone

NO_DROPOUT = {"dropout": 0, "layers": 1}


def limit(network, keyword, most):
    """Gives a list that grows with every refusal."""
    refusals = []

    def check(_, arguments, keywords):
        if (keywords[keyword] if keyword else arguments[0]).numel() > most:
            refusals.append(True)
            raise torch.OutOfMemoryError("CUDA out of memory.")

    network.register_forward_pre_hook(check, with_kwargs=True)
    return refusals


@pytest.fixture
def fit(registry):
    random = np.random.default_rng(0)
    labels = random.normal(size=24)
    features = [
        {name: random.normal(label, 0.3, (steps, 6)).astype(np.float32) for name in ("mel", "ssl")}
        for label, steps in zip(labels, random.integers(3, 30, 24), strict=True)
    ]
    people = Labelled([Example(str(index), (), own) for index, own in enumerate(features)], labels)
    options = {
        "expression": {"name": "conformer", **NO_DROPOUT},
        "ssl_fusion": {"name": "cross-attention", "dropout": 0},
    }
    model = CIEDepNet.model_validate({"width": 16, **options}, context=registry)

    def predictions(**schedule):
        plan = Schedule(batch_size=12, warmup_epochs=0, **schedule)
        data = FoldData(people, people, people, Target(name="", task="regression"), plan, 0)
        return model.fit(data).predict(people.examples)[:, 0], labels

    return predictions


def test_a_gpus_budget_follows_its_memory(monkeypatch):
    monkeypatch.setattr(batching, "device", lambda: torch.device("cuda"))
    monkeypatch.setattr(batching, "memory_bytes", lambda: 24 << 30)
    assert Budget(on_cpu=1, per_gigabyte=10).size == 240


@pytest.mark.parametrize(("error", "sizes"), [(MemoryError(), [4, 2, 1]), (RuntimeError("shapes differ"), [4])])
def test_only_want_of_memory_is_tried_again_and_not_for_ever(error, sizes):
    def work(size):
        tried.append(size)
        raise error

    tried = []
    with pytest.raises(type(error)):
        Budget(on_cpu=4, per_gigabyte=1).attempt(work)
    assert tried == sizes


def test_training_that_runs_out_of_memory_gives_the_same_network(fit, monkeypatch):
    roomy, _ = fit(epochs=2, optimiser="sgd", learning_rate=0.05)
    build, refusals = Staged.__init__, []

    def cramped(self, *arguments):
        build(self, *arguments)
        refusals.append(limit(self, "mask", 70))

    monkeypatch.setattr(Staged, "__init__", cramped)
    np.testing.assert_allclose(fit(epochs=2, optimiser="sgd", learning_rate=0.05)[0], roomy, atol=1e-4)
    assert len(refusals[0]) == 4


def test_training_in_bfloat16_learns_the_planted_signal(fit):
    wide, narrow = (fit(epochs=12, learning_rate=0.01, precision=own) for own in ("float32", "bfloat16"))
    assert np.corrcoef(*narrow)[0, 1] > 0.9
    assert not np.array_equal(wide[0], narrow[0])


def test_windows_give_the_same_features_alone_side_by_side_and_in_halved_batches():
    encoder, samples = SelfSupervised(layer=1, window=1), np.concatenate([tone(200 * n) for n in range(1, 5)])
    alone, threads = encoder.encode(samples), torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        np.testing.assert_allclose(encoder.encode(samples), alone, atol=1e-4)
        assert (side_by_side(lambda _: torch.get_num_threads(), "ab"), torch.get_num_threads()) == ([1, 1], 2)
    finally:
        torch.set_num_threads(threads)
    encoder._seconds_at_once.size, refusals = 8, limit(encoder._loaded[1], None, 32_000)
    np.testing.assert_allclose(encoder.encode(samples), alone, atol=1e-4)
    assert len(refusals) == 2


@pytest.mark.slow
def test_a_prompt_read_in_smaller_chunks_gives_the_same_probabilities():
    model = Transformers(model=TINY_LLM)
    questions = [Question([{"role": "user", "content": "It rained. " * 40 + end}], ["Yes", "No"]) for end in "AB"]
    roomy, refusals = model.choose(questions), limit(model._chat._context._network, "input_ids", 64)
    np.testing.assert_allclose(model.choose(questions), roomy, atol=1e-4)
    assert len(refusals) == 2

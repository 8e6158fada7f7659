import math

import numpy as np
import pytest
import torch
from torch import nn

from ablatory.core import Assessment, Example, FoldData, Labelled, Schedule, ScoreLine, Target
from ablatory.core.training import collate
from ablatory.plugins.backbones import Transformer
from ablatory.plugins.backbones.networks import BiLSTMLayer, RelativeAttention
from ablatory.plugins.fusions import Concat, CrossAttention
from ablatory.plugins.models.ciedep import CIEDepNet
from ablatory.plugins.models.ciedep.inputs import InputMaker
from ablatory.plugins.models.ciedep.networks import build_network

WIDTHS = {"mel": 80, "score": 1, "summary": 768, "ssl": 768}
CONCAT = {"score_fusion": Concat(), "summary_fusion": Concat(), "ssl_fusion": Concat()}
VARIANTS = {
    "whole": ("mel score summary ssl", {}, 35_882_241),
    "without score": ("mel summary ssl", {}, 35_880_193),
    "without summary": ("mel score ssl", {}, 32_861_441),
    "without cognition": ("score summary ssl", {}, 31_861_761),
    "without interpretation": ("mel ssl", {}, 29_703_425),
    "without expression": ("mel score summary", {}, 32_861_441),
    "cognition only": ("mel", {}, 26_682_625),
    "expression only": ("ssl", {}, 25_682_945),
    "interpretation only": ("score summary", {}, 298_753),
    "baseline 3": ("mel score summary ssl", CONCAT, 31_413_505),
    "baseline 4": ("mel score summary ssl", {"expression": Transformer(layers=4), "hidden_head": True}, 17_036_545),
}


def inputs(steps, widths=WIDTHS):
    return {name: torch.randn(steps if name in ("mel", "ssl") else 1, width) for name, width in widths.items()}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_parameter_counts_are_the_papers(variant):
    present, options, count = VARIANTS[variant]
    with torch.device("meta"):
        network = build_network(CIEDepNet(**options), {name: WIDTHS[name] for name in present.split()}, 1)
    assert sum(parameter.numel() for parameter in network.parameters()) == count


@pytest.mark.parametrize("options", [{}, CONCAT, {"wiring": "late"}, {"wiring": "early"}])
@torch.no_grad()
def test_a_prediction_is_the_same_alone_and_in_a_padded_batch(options):
    torch.manual_seed(0)
    rows = [inputs(steps) for steps in (1, 17, 227)]
    batch = collate(rows)
    network = build_network(CIEDepNet(**options), WIDTHS, 1).to(batch["mask"].device).eval()
    for name in ("mel", "ssl"):
        batch[name][~batch["mask"]] = 9.0
    alone = torch.cat([network(**collate([row])) for row in rows])
    torch.testing.assert_close(network(**batch), alone, atol=1e-4, rtol=0)
    assert alone.std() > 1e-3


@torch.no_grad()
def test_relative_attention_follows_its_formula():
    module, x = RelativeAttention(8, 2, 0.0), torch.randn(1, 5, 8)
    parts = module.attention
    query, key, value = (layer(x[0]).view(5, 2, 4) for layer in (parts.query, parts.key, parts.value))
    logits = torch.zeros(5, 2, 5)
    for i, j in np.ndindex(5, 5):
        wave = [turn((i - j) * 100000 ** (-2 * m / 8)) for m in range(4) for turn in (math.sin, math.cos)]
        position = module.position(torch.tensor(wave)).view(2, 4)
        logits[i, :, j] = (
            (query[i] + module.content_bias) * key[j] + (query[i] + module.position_bias) * position
        ).sum(1)
    expected = parts.output(torch.einsum("ihj,jhd->ihd", (logits / 2).softmax(-1), value).flatten(1))
    torch.testing.assert_close(module(x, torch.ones(1, 5, dtype=torch.bool))[0], expected)


@torch.no_grad()
def test_the_bilstm_is_torchs_on_packed_sequences():
    ours, theirs = BiLSTMLayer(3, 4), nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    theirs.load_state_dict(
        ours.onward.state_dict() | {f"{k}_reverse": v for k, v in ours.backward.state_dict().items()}
    )
    x, mask = torch.randn(2, 6, 3), torch.arange(6) < torch.tensor([[6], [2]])
    packed = theirs(nn.utils.rnn.pack_padded_sequence(x, [6, 2], batch_first=True))[0]
    expected = ours.norm(nn.utils.rnn.pad_packed_sequence(packed, batch_first=True)[0])
    torch.testing.assert_close(ours(x, mask)[mask], expected[mask])


@torch.no_grad()
def test_attending_to_one_vector_equals_attending_to_it_repeated():
    fusion, x, vector = CrossAttention().build(16, 6).eval(), torch.randn(2, 5, 16), torch.randn(2, 1, 6)
    mask = torch.arange(5) < torch.tensor([[5], [3]])
    torch.testing.assert_close(fusion(x, vector, mask), fusion(x, vector.expand(-1, 5, -1), mask))


def test_inputs_are_scaled_by_training_people_and_a_missing_score_becomes_their_mean():
    def example(level, score):
        features = {"mel": np.zeros((4, 80), np.float32), "ssl": np.full((9, 1024), level, np.float32)}
        return Example("", features=features, assessment=Assessment(score=score))

    maker = InputMaker.learn(CIEDepNet(summary=None), [example(1, 0.2), example(3, 0.4)])
    made = maker(example(7, None))
    assert maker.widths == {"mel": 80, "ssl": 1024, "score": 1}
    torch.testing.assert_close(made["ssl"], torch.full((4, 1024), 5.0))
    assert made["score"].item() == pytest.approx(0.3)


@pytest.mark.parametrize("standardise", ["ssl", "all"])
def test_a_network_that_starts_from_the_score_begins_as_its_line_and_learns_what_the_voice_adds(standardise):
    scores, voices = np.random.default_rng(0).random((2, 90))
    labels, target = 20 * scores + 4 * voices, Target(name="total", task="regression")
    examples = [
        Example(f"p{n}", features={"mel": np.full((2, 4), voice, np.float32)}, assessment=Assessment(score=score))
        for n, (score, voice) in enumerate(zip(scores, voices, strict=True))
    ]
    people, small = Labelled(examples, labels), Transformer(layers=1)
    parts = {"cognition": small, "interpretation": small, "expression": small, "summary": None, "ssl": None}
    model = CIEDepNet(width=8, start_from_score=True, standardise=standardise, **parts)

    def predicted(epochs, rate):
        schedule = Schedule(epochs=epochs, learning_rate=rate, warmup_epochs=0, scale_target=True, batch_size=30)
        fitted = model.fit(FoldData(people, people, people, target, schedule, 0))
        return model.restore(fitted.state(), target).predict(examples)[:, 0]

    line = np.polyval(np.polyfit(scores, labels, 1), scores)
    np.testing.assert_allclose(ScoreLine.learn(people, target).predict(examples)[:, 0], line, atol=0.01)
    np.testing.assert_allclose(predicted(1, 1e-9), line, atol=0.01)
    assert np.std(predicted(15, 0.02) - labels) < 0.7 * np.std(line - labels)

import json
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from ablatory.core import (
    SAMPLE_RATE,
    AudioFile,
    Example,
    FoldData,
    Labelled,
    Participant,
    Pretrained,
    Recording,
    Schedule,
    Target,
    Turn,
    UserError,
)
from ablatory.core.experiment.examples import make_examples
from ablatory.core.experiment.extraction import Extraction
from ablatory.core.experiment.fitting import fit_fold
from ablatory.core.experiment.plan import make_plan
from ablatory.core.experiment.progress import Progress
from ablatory.core.recipes.settings import change, load_recipe
from ablatory.core.recipes.study import load_study
from ablatory.plugins.encoders.bert import Bert
from ablatory.plugins.encoders.whisper import WhisperEncoder
from ablatory.plugins.models.invacogni import InvaCogni, views
from ablatory.plugins.models.invacogni.augmentation import GainShiftNoise, alter_picture
from ablatory.plugins.models.invacogni.domains import UNKNOWN, Domain
from ablatory.plugins.models.invacogni.removal import Adversaries, Eraser, reversal_weight
from helpers import TINY_EMBEDDER, TINY_WHISPER, tone

CLASSES = Target(name="mci", task="classification", classes=(False, True))
SEX = Domain("sex", ["female", "male"], [])
BERT = "google-bert/bert-base-multilingual-cased"
SIGLIP = "google/siglip-base-patch16-224"


def cached_people(count, seed):
    """Two recordings each. The label and the sex are planted apart, and some recordings lack a picture or text."""
    random, examples = np.random.default_rng(seed), []
    for index in range(count):
        audio, text, patches = (random.normal(size=shape).astype(np.float32) for shape in ((2, 8), (2, 6), (4, 5)))
        audio[:, :3] += 3 * (index % 2)
        audio[:, 3:6] += 3 * (index // 2 % 2)
        features = {"audio": audio, "text": text[: 1 + bool(index % 5)], "picture": patches}
        steps = {"audio": [1, 1], "text": [1, bool(index % 5)], "picture": [4, 0]}
        attributes = {"sex": SEX.groups[index // 2 % 2]}
        examples.append(Example(f"{seed}-{index}", [Recording(None, ())] * 2, features, steps, attributes=attributes))
    return Labelled(examples, np.arange(count) % 2.0)


def fit_adapters(target=CLASSES, people=48, precision="float32", **options):
    model, train = InvaCogni(tuning="adapters", width=16, **options), cached_people(people, 0)
    schedule = Schedule(
        precision=precision,
        epochs=12,
        keep="last",
        batch_size=people,
        learning_rate=0.01,
        warmup_epochs=0,
        scale_target=True,
    )
    return model, model.fit(FoldData(train, cached_people(20, 1), train, target, schedule, seed=0))


def test_the_reversal_weight_ends_where_the_paper_says():
    assert [round(reversal_weight(*at), 2) for at in ((2, 0), (2, 1), (5, 1))] == [0, 0.76, 0.99]


def test_the_adversary_descends_its_loss_and_the_encoder_ascends_it():
    adversaries = Adversaries(InvaCogni(width=8), [SEX], {"audio": 4, "text": 3})
    audio, text = torch.randn(5, 4, requires_grad=True), torch.randn(5, 3, requires_grad=True)
    groups, (head,) = torch.tensor([0, 1, 1, 0, UNKNOWN]), adversaries.heads
    adversaries({"audio": audio, "text": text}, groups[:, None]).backward()
    plain = functional.binary_cross_entropy_with_logits(head(audio)[:4, 1], groups[:4].float(), reduction="sum")
    to_audio, to_head = torch.autograd.grad(plain, [audio, head[0].weight])
    torch.testing.assert_close([audio.grad, head[0].weight.grad], [-to_audio, to_head])
    assert text.grad is None


@pytest.mark.parametrize(
    ("wiring", "read"), [("paper", [512, 1280]), ("joint", [1280, 1280]), ("separate", [512, 768, 512, 768])]
)
def test_adversaries_have_the_papers_sizes(wiring, read):
    domains = [SEX, Domain("language", ["en", "zh"], [])]
    with torch.device("meta"):
        heads = Adversaries(InvaCogni(adversaries=wiring), domains, {"audio": 512, "text": 768}).heads
    sizes = [[weight.shape[::-1] for weight in head.parameters() if weight.ndim > 1] for head in heads]
    last = {512: 512, 768: 768, 1280: 768}
    assert sizes == [[(width, 3072), (3072, last[width]), (last[width], 1)] for width in read]


def test_the_eraser_is_the_published_formula_and_leaves_a_linear_model_nothing():
    random = np.random.default_rng(0)
    groups = random.integers(3, size=4000)
    x = (random.normal(size=(4000, 6)) + np.eye(6)[groups]) @ (np.eye(6) + random.normal(0, 0.2, (6, 6))) + 5
    z = np.eye(3)[groups] - np.eye(3)[groups].mean(axis=0)
    eraser = Eraser(6, 3)
    eraser.fit(x, z)
    erased = eraser(torch.tensor(x).float()).numpy()
    values, vectors = np.linalg.eigh(np.cov(x.T))
    whiten = vectors / np.sqrt(values) @ vectors.T
    span = whiten @ x.T @ z
    removed = np.linalg.inv(whiten) @ span @ np.linalg.pinv(span, 1e-8) @ whiten
    np.testing.assert_allclose(erased, x - (x - x.mean(axis=0)) @ removed.T, atol=0.05)
    assert np.abs(LogisticRegression().fit(erased - x.mean(axis=0), groups).coef_).max() < 1e-3


def test_a_numeric_domain_is_cut_at_the_training_quartiles_and_a_missing_value_has_no_say():
    people = [Example("", attributes={"age": age}) for age in range(20, 29)]
    domain = Domain.learn("age", people)
    assert [domain.group(Example("", attributes=held)) for held in ({"age": 5}, {"age": 25}, {})] == [0, 2, UNKNOWN]
    assert not domain.indicators([*people, Example("")])[-1].any()
    with pytest.raises(UserError, match="do not differ in 'age'"):
        Domain.learn("age", people[:1])


@pytest.mark.parametrize(
    ("removal", "target"),
    [("none", CLASSES), ("erasure", CLASSES), ("reversal", Target(name="mmse", task="regression"))],
)
def test_it_learns_and_predicts_the_same_alone_without_attributes_and_once_restored(removal, target):
    (model, fitted), unseen = fit_adapters(target, removal=removal), cached_people(20, 2)
    together = fitted.predict(unseen.examples)
    assert np.abs(together[:, -1] - unseen.labels).mean() < 0.3
    state = fitted.state()
    state |= json.loads(json.dumps({key: value for key, value in state.items() if key != "weights"}))
    restored = model.restore(state, target)
    alone = [restored.predict([replace(example, attributes={})])[0] for example in unseen.examples]
    np.testing.assert_allclose(alone, together, atol=1e-5)


@pytest.mark.parametrize("removal", ["reversal", "erasure"])
def test_it_also_learns_in_bfloat16(removal):
    _, fitted = fit_adapters(precision="bfloat16", removal=removal)
    unseen = cached_people(20, 2)
    assert np.mean(fitted.predict(unseen.examples).argmax(axis=1) == unseen.labels) > 0.85


def test_the_probe_reads_only_unseen_people_and_erasure_blinds_it(monkeypatch):
    probed, probe = [], views.probe_accuracy
    monkeypatch.setattr(views, "probe_accuracy", lambda rows, *rest: probed.append(rows) or probe(rows, *rest))
    fitted, held_out = (
        fit_adapters(people=300, removal="reversal", compare_with=("none", "erasure"))[1],
        cached_people(140, 2).examples,
    )
    table, maps = (view.to_document() for view in fitted.views(held_out))
    without, _with_reversal, with_erasure = table["measures"].values()
    assert without > 0.85
    assert with_erasure < 0.65
    np.testing.assert_array_equal(probed[1], fitted.represent([*cached_people(20, 1).examples, *held_out]))
    assert sum(len(trace["x"]) for trace in maps["figure"]["data"]) == 3 * 160


def test_the_published_protocol_puts_speakers_on_both_sides():
    splits = InvaCogni().paper().split(cached_people(40, 0), [], CLASSES, 0)
    assert sum(len(split.test.examples) for split in splits) + len(splits[0].validation.examples) == 80
    assert {e.participant for e in splits[0].train.examples} & {e.participant for e in splits[0].test.examples}


def test_the_study_has_the_papers_settings_and_a_missing_domain_is_refused(registry):
    arms = load_study(registry, "invacogni-settings").recipes(registry, {})
    assert {row.configuration for row in InvaCogni().paper().figures} < arms.keys()
    assert [(arm.model.gamma, arm.train.epochs) for arm in arms.values()][1:] == [(2, 20), (5, 50), (3, 50)]
    recording = Recording(AudioFile("", None, "", 1), (Turn(0, 1, "participant", "a cat"),))
    people = [Participant(str(index), (recording,), {"mci": index > 4, "sex": "male"}) for index in range(10)]
    with pytest.raises(UserError, match="language"):
        make_plan(arms["Setting 3"], registry, people)


def test_augmentation_stays_within_the_papers_bounds():
    samples, picture = tone(300), Image.new("RGB", (40, 30), (200, 40, 40))
    for seed in range(20):
        altered = GainShiftNoise().augment(samples, np.random.default_rng(seed))
        assert abs(20 * np.log10(altered.std() / samples.std())) < 3.3
        assert np.abs(GainShiftNoise().augment(3 * samples, np.random.default_rng(seed))).max() <= 1
        red, green, _ = alter_picture(picture, np.random.default_rng(seed)).getpixel((20, 15))
        assert red > green
        assert (red, green) != (200, 40)


def test_whisper_gives_the_librarys_states_and_hears_past_thirty_seconds():
    from transformers import WhisperFeatureExtractor, WhisperModel

    folder, samples = Pretrained(TINY_WHISPER).folder(), tone(300, 2)
    spectra = WhisperFeatureExtractor.from_pretrained(folder)(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
    with torch.no_grad():
        states = WhisperModel.from_pretrained(folder).encoder(spectra.input_features).last_hidden_state
    np.testing.assert_allclose(WhisperEncoder(model=TINY_WHISPER).encode(samples), states[:, :100].mean(1), atol=1e-3)
    quick, halves = WhisperEncoder(model=TINY_WHISPER, layer=1, pad=False), [tone(300, 16), tone(900, 16)]
    np.testing.assert_allclose(quick.encode(np.concatenate(halves)), sum(map(quick.encode, halves)) / 2, atol=1e-4)
    assert np.isfinite(quick.encode(tone(300, 0.001))).all()


def test_bert_gives_the_librarys_pooler_output_and_reads_past_its_limit():
    from transformers import AutoModel, AutoTokenizer

    folder, bert = Pretrained(TINY_EMBEDDER).folder(), Bert(model=TINY_EMBEDDER)
    with torch.no_grad():
        tokens = AutoTokenizer.from_pretrained(folder)("The cat is up the tree.", return_tensors="pt")
        expected = AutoModel.from_pretrained(folder)(**tokens).pooler_output
    np.testing.assert_allclose(bert.encode("The cat is up the tree."), expected, atol=1e-5)
    halves = ["cat " * 300, "tree " * 300]
    np.testing.assert_allclose(bert.encode("".join(halves)), sum(map(bert.encode, halves)) / 2, atol=1e-5)


@pytest.mark.slow
def test_the_papers_recipe_fine_tunes_the_real_encoders_with_a_picture(registry, workspace, tmp_path):
    Image.radial_gradient("L").save(tmp_path / "scene.png")
    people = []
    for index in range(8):
        soundfile.write(tmp_path / f"{index}.wav", tone(200 + 50 * index), SAMPLE_RATE)
        turns = (Turn(0, 1, "participant", f"I see {index} cats. 我看到猫。"),)
        image = str(tmp_path / "scene.png") if index % 3 else None
        recording = Recording(AudioFile.inspect(tmp_path / f"{index}.wav"), turns, image=image)
        people.append(Participant(str(index), (recording,), {"mci": index > 3, "sex": SEX.groups[index % 2]}))
    smaller = {"audio.model": TINY_WHISPER, "audio.pad": False, "text.model": BERT, "picture.model": SIGLIP}
    changes = {"model": smaller | {"audio_augmenter": "gain-shift-noise", "augment_pictures": True}}
    recipe = change(load_recipe(registry, "invacogni"), changes | {"folds": 4, "train.epochs": 2}, registry)
    plan = make_plan(recipe, workspace.registry, people)
    examples = make_examples(Extraction(workspace.cache, Progress(print)), recipe, people, {})
    fitted = fit_fold(plan, plan.folds[0], examples, registry, lambda *_: None).fitted

    def changed(name, part):
        before, after = (
            getattr(recipe.model, name).build().state_dict(),
            fitted.layers.encoders[name].pooled.state_dict(),
        )
        return {not torch.equal(before[key], after[key].cpu()) for key in before if part in key and "weight" in key}

    assert changed("audio", "conv1") == changed("audio", "fc1") == {True}
    assert changed("text", "word_embeddings") == changed("text", "pooler") == {True}
    assert changed("text", "encoder.layer") == changed("audio", "embed_positions") == {False}
    everyone = [own[0] for own in examples.values()]
    restored = recipe.model.restore(fitted.state(), plan.target)
    np.testing.assert_allclose(restored.predict(everyone), fitted.predict(everyone), atol=1e-6)
    assert not fitted.explain(everyone[0])
    heat = np.array(fitted.explain(everyone[1])[0].to_document()["figure"]["data"][0]["z"])
    assert heat.shape == (14, 14)
    assert heat.mean() == pytest.approx(1, abs=0.01)

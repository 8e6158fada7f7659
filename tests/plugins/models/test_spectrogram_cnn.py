import json
from collections import Counter

import numpy as np
import pytest
import soundfile
import torch
from scipy import signal

from ablatory.core import SAMPLE_RATE, AudioFile, Example, FoldData, Labelled, Recording, Schedule, Target, Turn
from ablatory.core.catalogue import import_corpus
from ablatory.core.recipes.study import load_study
from ablatory.core.support.errors import UserError
from ablatory.plugins.encoders.spectrograms import CropSpectrograms, PictureTimes, SegmentSpectrograms
from ablatory.plugins.models.spectrogram_cnn import SpectrogramCNN, networks
from ablatory.plugins.models.spectrogram_cnn.fitted import FittedCNN, draw
from ablatory.plugins.models.spectrogram_cnn.networks import Network
from ablatory.plugins.models.spectrogram_cnn.views import recording_times
from helpers import planted_rows, run_here, tone, write_table

CLASSES = Target(name="depressed", task="classification", classes=(False, True))
SMALL = CropSpectrograms(seconds=0.6, mel_bands=16)


def silence(seconds):
    return np.zeros(int(seconds * SAMPLE_RATE), dtype=np.float32)


def speakers(counts, seed=0):
    """Each has so many random pictures. The odd ones are in the second class, and have a bright band."""
    random, examples = np.random.default_rng(seed), []
    for index, count in enumerate(counts):
        pictures = random.integers(0, 128, (count, *SMALL.shape), dtype=np.uint8)
        pictures[:, 5:8] += np.uint8(100 * (index % 2))
        examples.append(Example(f"p{index}", features={"spectrograms": pictures.reshape(count, -1)}))
    return Labelled(examples, np.arange(len(counts)) % 2.0)


def test_silence_is_removed_and_short_pauses_and_clicks_do_not_count():
    click = np.ones(160, dtype=np.float32)
    parts = [silence(1), tone(300), silence(0.1), tone(300, 0.4), silence(1), click, silence(1), tone(500, 0.5)]
    times = PictureTimes(spectrograms=SegmentSpectrograms()).encode(np.concatenate(parts))
    np.testing.assert_allclose(times, [[1, 2.5], [4.51, 5.01]], atol=0.03)


@pytest.mark.parametrize("seconds", [2.048, 70])
def test_a_segment_of_any_length_shows_a_tone_at_its_height(seconds):
    picture = SegmentSpectrograms().encode(tone(1000, seconds)).reshape(512, 512)[::-1]
    brightest = np.flatnonzero(picture.mean(axis=1) > 0.97 * picture.mean(axis=1).max())
    assert brightest.min() == pytest.approx(512 * 1000 / 4000, abs=1)
    assert (picture.max(axis=0) == 255).all()


def test_a_crop_is_scipys_spectrogram_in_decibels():
    samples, crops = tone(700, 4), CropSpectrograms()
    decibels = 20 * np.log10(np.abs(signal.stft(samples, nperseg=1024)[2][:, :125]))
    decibels = np.maximum(decibels, decibels.max() - 80)
    assert crops.shape == (513, 125)
    expected = 255 * (decibels - decibels.min()) / np.ptp(decibels)
    np.testing.assert_allclose(crops.encode(samples).reshape(crops.shape)[::-1], expected, atol=0.6)


def test_on_the_shared_scale_a_tenth_of_the_amplitude_is_a_sixth_of_the_levels_lower():
    loud, quiet = (CropSpectrograms(scale_each=False).encode(gain * tone(1000, 4)).max() for gain in (1, 0.1))
    assert loud == pytest.approx(255 * (1 + 20 * np.log10(0.3) / 120), abs=1)
    assert loud - quiet == pytest.approx(255 / 6, abs=1)


@pytest.mark.parametrize("samples", [silence(1), tone(300, 0.001), tone(300, 0.5), tone(300, 9)])
def test_every_sample_is_in_some_crop_however_short_or_silent_the_speech(samples):
    assert set(np.concatenate(CropSpectrograms().cuts(samples))) == set(range(len(samples)))
    assert CropSpectrograms().encode(samples).shape[1] == 513 * 125
    assert SegmentSpectrograms().encode(samples).shape == (1, 512 * 512)


def test_the_papers_network_has_its_parameters_and_penalty_and_takes_a_step():
    model = SpectrogramCNN()
    people = Labelled(
        [Example(str(hz), features={"spectrograms": model.spectrograms.encode(tone(hz))}) for hz in (300, 2000)],
        np.array([0.0, 1.0]),
    )
    fitted = model.fit(FoldData(people, people, people, CLASSES, Schedule(epochs=1, optimiser="sgd"), seed=0))
    assert fitted.parameters == 21_037_089
    squares = [weight.square().sum().item() for weight in fitted.network.parameters() if weight.ndim > 1]
    assert fitted.penalty().item() == pytest.approx(np.dot(squares, [0, 0.01, 0.01, 0.0001, 0]), rel=1e-4)
    np.testing.assert_allclose(fitted.predict(people.examples).sum(axis=1), 1, atol=1e-6)


def test_the_study_holds_kiefers_network(registry):
    model = load_study(registry, "spectrogram-networks").recipes(registry, {})["Kiefer"].model
    with torch.device("meta"):
        shapes = [tuple(weight.shape) for weight in Network(model, 2).parameters() if weight.ndim > 1]
    assert shapes == [(32, 1, 3, 3), (32, 32, 1, 3), (512, 508 * 13 * 32), (512, 512), (2, 512)]


@pytest.mark.parametrize("seed", range(10))
def test_an_epoch_is_balanced_by_class_and_capped_by_person(seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 30, 9)
    drawn = draw(speakers(counts).expand(lambda example: example.by_step("spectrograms")), 10, 1000, random)
    capped = np.minimum(counts, 10)
    assert np.bincount(drawn.labels.astype(int)).tolist() == [min(capped[::2].sum(), capped[1::2].sum())] * 2
    people = Counter(piece.participant for piece in drawn.examples)
    assert len(people) == 9
    assert max(people.values()) <= 10
    assert len(set(map(id, drawn.examples))) == len(drawn.labels)


def test_the_majority_decides_and_confidence_only_settles_a_tie():
    fitted = FittedCNN(SpectrogramCNN(spectrograms=SMALL, network="kiefer", units=4), CLASSES)
    assert fitted.pool(np.array([[0.51, 0.49], [0.51, 0.49], [0.0, 1.0]])).argmax() == 0
    assert fitted.pool(np.array([[0.51, 0.49], [0.0, 1.0]])).argmax() == 1


@pytest.mark.parametrize("target", [CLASSES, Target(name="phq8", task="regression")])
def test_it_learns_and_predicts_the_same_alone_and_once_restored(target):
    model = SpectrogramCNN(spectrograms=SMALL, network="kiefer", filters=4, units=32, standardise=True)
    train, unseen = speakers([4] * 12), speakers([1, 2, 3, 4], seed=1)
    schedule = Schedule(epochs=40, learning_rate=0.01, warmup_epochs=0, batch_size=16, scale_target=True)
    fitted = model.fit(FoldData(train, speakers([2] * 4, seed=2), train, target, schedule, seed=0))
    together = fitted.predict(unseen.examples)
    np.testing.assert_allclose(together[:, -1], unseen.labels, atol=0.3)
    restored = model.restore(fitted.state(), target)
    np.testing.assert_allclose([restored.predict([one])[0] for one in unseen.examples], together, atol=1e-5)


def test_the_published_protocol_puts_the_same_images_on_both_sides():
    (split,) = SpectrogramCNN().paper().split(speakers([20, 5, 30, 5]), [], CLASSES, 0)
    train, test = ({e.features["spectrograms"].tobytes() for e in side.examples} for side in (split.train, split.test))
    assert train & test
    assert [np.bincount(side.labels.astype(int)).tolist() for side in (split.train, split.test)] == [[40, 40], [10, 10]]


def test_times_in_the_joined_speech_are_shown_as_times_in_the_recording():
    turns = (Turn(2, 5, "participant"), Turn(5, 9, "interviewer"), Turn(10, 14, "participant"))
    recording = Recording(AudioFile("", None, "", 20), turns)
    times = recording_times(recording, np.array([[0, 3], [3, 5], [1, 7.0]]))
    np.testing.assert_allclose(times, [[2, 5], [10, 12], [3, 14]])


def test_pictures_that_are_too_small_are_refused():
    with pytest.raises(UserError, match="too small"):
        SpectrogramCNN(spectrograms=SMALL).check()


@pytest.mark.parametrize("precision", ["auto", "bfloat16"])
def test_the_laptop_recipe_hears_a_planted_signal_and_shows_each_crop(workspace, tmp_path, precision):
    # A steady pitch could be the microphone's doing, so the signal is in how deeply the sound wavers.
    for seed, row in enumerate(rows := planted_rows(tmp_path, audio=True)):
        decibels = row["phq8"] / 2 * np.sin(2 * np.pi * 4 * np.arange(SAMPLE_RATE) / SAMPLE_RATE)
        soundfile.write(tmp_path / row["audio"], 0.2 * tone(400, seed=seed) * 10 ** (decibels / 20), SAMPLE_RATE)
    planted = import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "wavering").name
    run = run_here(
        workspace,
        "spectrogram-cnn-laptop",
        planted,
        {"folds": 2, "target": "phq8", "role": "control", "train.precision": precision},
    )
    assert run.metrics["r"]["value"] > 0.7
    (view,) = workspace.runs.views(run.id, "p00")[0].views
    assert len(view["figure"]["layout"]["images"]) == len(view["table"]) == 1
    assert "data:image/jpeg" in json.dumps(view["figure"])


@pytest.mark.parametrize("pictures", [CropSpectrograms(), SegmentSpectrograms()], ids=["grey", "coloured"])
def test_on_mps_nothing_has_its_channels_last_and_the_answers_are_the_same(monkeypatch, pictures):
    options = SpectrogramCNN(spectrograms=pictures, filters=2, units=2)
    levels, usual = torch.randint(256, (2, *pictures.shape)), Network(options, 2).eval()
    monkeypatch.setattr(networks, "device", lambda: torch.device("mps"))
    on_mps, plain = Network(options, 2).eval(), []
    on_mps.load_state_dict(usual.state_dict())
    for layer in on_mps.layers[0]:
        layer.register_forward_hook(lambda _, given, made: plain.append(given[0].stride(3) == made.stride(3) == 1))
    torch.testing.assert_close(on_mps(levels, None), usual(levels, None))
    assert set(plain) == {True}
    assert all(weights.is_contiguous() for weights in on_mps.parameters())
    assert not all(weights.is_contiguous() for weights in usual.parameters())

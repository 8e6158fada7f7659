import librosa
import numpy as np
import pytest
import torch
import transformers

from ablatory.core import SAMPLE_RATE, AudioFile, Pretrained, Recording, Turn
from ablatory.plugins.augmenters import Pitch, Tempo
from ablatory.plugins.augmenters.vocoder import shift_pitch, stretch
from ablatory.plugins.encoders.mel import Mel, MelStatistics
from ablatory.plugins.encoders.self_supervised import SelfSupervised
from ablatory.plugins.encoders.sentence import Sentence
from ablatory.plugins.encoders.speaker import Speaker
from ablatory.plugins.encoders.windows import cut_windows
from helpers import DEMO, TINY_EMBEDDER, tone

PRECISIONS = ("float32", "fastest")


@pytest.fixture(scope="module")
def audio():
    return AudioFile.inspect(DEMO / "audio" / "d01.opus")


@pytest.fixture(scope="module")
def speech(audio):
    return audio.samples()[: 10 * SAMPLE_RATE]


def librosa_mel(samples):
    options = {"n_fft": 400, "hop_length": 160, "n_mels": 80, "htk": True, "norm": None, "pad_mode": "reflect"}
    return librosa.power_to_db(librosa.feature.melspectrogram(y=samples, sr=SAMPLE_RATE, **options))


def test_only_the_participant_is_heard_and_overlaps_only_once(audio):
    turns = (Turn(0, 2, "interviewer"), Turn(2, 4, "participant"), Turn(3, 5, "participant"), Turn(8, 9, "participant"))
    samples = audio.samples()
    expected = np.concatenate([samples[2 * SAMPLE_RATE : 5 * SAMPLE_RATE], samples[8 * SAMPLE_RATE : 9 * SAMPLE_RATE]])
    np.testing.assert_array_equal(Recording(audio, turns).speech(), expected)


@pytest.mark.parametrize("length", [900, 4000, 4001, 7000, 12345])
def test_windows_cover_every_sample_and_add_none(length):
    assert set(np.concatenate([*cut_windows(np.arange(1, length + 1), 4000)])) == set(range(1, length + 1))


def test_mel_is_librosas(speech):
    means = np.stack([librosa_mel(speech[start : start + 64000]).mean(axis=1) for start in (0, 48000, 96000)])
    np.testing.assert_allclose(Mel().encode(speech), (means - means.min()) / np.ptp(means), atol=1e-4)


def test_the_statistics_of_speech_do_not_depend_on_the_pauses(speech):
    spoken, altered = MelStatistics(frames="speech"), np.pad(speech, (0, 3 * SAMPLE_RATE))
    np.testing.assert_allclose(spoken.encode(altered), spoken.encode(speech), atol=1)
    assert np.abs(MelStatistics().encode(altered) - MelStatistics().encode(speech)).max() > 5
    assert np.isfinite(spoken.encode(np.zeros(10, np.float32))).all()


def test_silence_gives_zeros_and_no_nan():
    np.testing.assert_array_equal(Mel().encode(np.zeros(10, np.float32)), np.zeros((1, 80)))


@pytest.mark.parametrize("rate", [0.85, 1.13])
def test_tempo_is_librosas(speech, rate):
    difference = librosa_mel(stretch(speech, rate)) - librosa_mel(librosa.effects.time_stretch(speech, rate=rate))
    assert np.abs(difference).mean() < 0.5


@pytest.mark.parametrize("semitones", [-3, 1.5])
def test_pitch_is_librosas(speech, semitones):
    theirs = librosa.effects.pitch_shift(speech, sr=SAMPLE_RATE, n_steps=semitones)
    assert np.abs(librosa_mel(shift_pitch(speech, semitones)) - librosa_mel(theirs)).mean() < 0.5


@pytest.mark.parametrize("seed", range(4))
def test_copies_stay_within_the_papers_ranges(seed):
    shifted = Pitch().augment(tone(1000), np.random.default_rng(seed))
    assert 0.48 < abs(12 * np.log2(np.abs(np.fft.rfft(shifted)).argmax() / 1000)) < 3.02
    assert 0.049 < abs(SAMPLE_RATE / len(Tempo().augment(tone(1000), np.random.default_rng(seed))) - 1) < 0.151


@pytest.mark.parametrize("layer", [None, 3])
@torch.no_grad()
def test_wav2vec2_features_are_transformers_own(speech, layer):
    encoder, window = SelfSupervised(layer=layer, window=2), speech[:32000]
    folder = Pretrained(encoder.model).folder()
    prepared = transformers.AutoFeatureExtractor.from_pretrained(folder)(
        window, sampling_rate=16000, return_tensors="pt"
    )
    states = transformers.AutoModel.from_pretrained(folder)(**prepared, output_hidden_states=True).hidden_states
    np.testing.assert_allclose(encoder.encode(window), states[layer or -1].mean(dim=1), atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("layer", [None, 4])
def test_rough_wav2vec2_features_stay_close_once_standardised(speech, layer):
    exact, rough = (SelfSupervised(layer=layer, window=1, precision=own).encode(speech) for own in PRECISIONS)
    exact, rough = (torch.tensor((own - exact.mean(axis=0)) / exact.std(axis=0)) for own in (exact, rough))
    assert torch.cosine_similarity(exact, rough).mean() > 0.995


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("Hubert", {}),
        ("Hubert", {"feat_extract_activation": "relu"}),
        ("WavLM", {}),
        ("UniSpeechSat", {"conv_bias": True}),
        ("Wav2Vec2", {"feat_extract_norm": "layer", "do_stable_layer_norm": True, "conv_bias": True}),
        ("Data2VecAudio", {}),
        ("Wav2Vec2Conformer", {}),
        ("SEW", {"conv_kernel": [10, 3, 1, 3, 3, 2, 2], "conv_stride": [5, 2, 1, 2, 2, 2, 2]}),
    ],
)
@torch.no_grad()
def test_relatives_of_wav2vec2_give_transformers_own_features(speech, tmp_path, family, options, precision):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = getattr(transformers, f"{family}Config")(**sizes, **options, conv_dim=[8] * 7)
    (network := getattr(transformers, f"{family}Model")(config).eval()).save_pretrained(tmp_path)
    (prepare := transformers.Wav2Vec2FeatureExtractor()).save_pretrained(tmp_path)
    theirs = network(**prepare(speech[:80000], sampling_rate=16000, return_tensors="pt")).last_hidden_state.mean(dim=1)
    ours = SelfSupervised(model=str(tmp_path), window=5, precision=precision).encode(speech)
    assert ours.shape == (3, 32)
    np.testing.assert_allclose(ours[:1], theirs, atol=1e-4 if precision == "float32" else 0.03)


def test_windows_without_overlap_still_cover_all_of_the_speech(speech):
    apart = SelfSupervised(layer=1, overlap=False)
    windows = [speech[start * SAMPLE_RATE :][: 4 * SAMPLE_RATE] for start in (0, 4, 6)]
    np.testing.assert_allclose(apart.encode(speech), apart.encode_windows(windows), atol=1e-5)


def test_the_speaker_vector_follows_the_voice_and_not_its_level_or_pauses(speech, audio):
    encoder, later = Speaker(), audio.samples()[12 * SAMPLE_RATE : 20 * SAMPLE_RATE]
    own, quiet, paused, other_words, other_voice = (
        torch.tensor(encoder.encode(samples))
        for samples in (speech, speech / 8, np.pad(speech, (0, SAMPLE_RATE)), later, shift_pitch(later, 6))
    )
    assert min(torch.cosine_similarity(own, quiet), torch.cosine_similarity(own, paused)) > 0.98
    assert torch.cosine_similarity(own, other_words) > torch.cosine_similarity(own, other_voice) + 0.05
    assert np.isfinite(encoder.encode(np.zeros(10, np.float32))).all()


def test_the_end_of_a_long_text_reaches_its_embedding():
    encoder, opening = Sentence(model=TINY_EMBEDDER), "We talked about the garden. " * 100
    sleep, plain, probe = map(encoder.encode, (opening + "I cannot sleep at night. " * 40, opening, "insomnia"))
    assert sleep @ probe.T > plain @ probe.T + 0.1

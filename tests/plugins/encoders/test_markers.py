import numpy as np
import pytest
import soundfile
from scipy.signal import lfilter

from ablatory.core import SAMPLE_RATE, AudioFile, Recording, Turn
from ablatory.core.contracts import check_by_name
from ablatory.plugins.encoders.markers import Markers
from benchmarks.markers import praat
from helpers import DEMO, read_table


def voice(seconds, hertz=120.0, jitter=0.0, shimmer=0.0, noise=0.0, syllables=0, seed=0):
    """Pulses through one resonance. Neighbouring cycles differ by `jitter` and `shimmer`, as shares."""
    random, fine = np.random.default_rng(seed), 8 * SAMPLE_RATE
    turns = (-1) ** np.arange(int(seconds * hertz) - 1)
    pulses = np.zeros(int(seconds * fine))
    pulses[np.cumsum(fine / hertz * (1 + turns * jitter / 2)).astype(int)] = 1 + turns * shimmer / 2
    pole = np.exp((-np.pi * 250 + 2j * np.pi * 600) / fine)
    sound = lfilter([1, -1], np.poly([pole, pole.conjugate(), 0.97]).real, pulses)[::8]
    sound = 0.05 * (sound / sound.std() + random.normal(0, noise, len(sound)))
    return sound * (1 - 0.4 * np.cos(np.linspace(0, 2 * np.pi * syllables, len(sound))) if syllables else 1)


def quiet(seconds):
    return np.random.default_rng(1).normal(0, 2e-4, round(seconds * SAMPLE_RATE))


@pytest.fixture
def recorded(tmp_path):
    def record(pieces, turns=None):
        soundfile.write(file := tmp_path / f"{len([*tmp_path.iterdir()])}.wav", np.concatenate(pieces), SAMPLE_RATE)
        audio = AudioFile.inspect(file)
        return Recording(audio, tuple(turns or [Turn(0, audio.seconds, "participant")]))

    return record


def written(text, language=None):
    return Recording(None, (Turn(None, None, "participant", text),), language)


def measure(*recordings):
    (row,) = Markers().encode(recordings)
    names = (name.rpartition(" (")[0] for name in Markers().feature_names())
    return {name: value for name, value in zip(names, row, strict=True) if np.isfinite(value)}


def test_planted_pauses_and_syllables_are_counted_and_silence_at_the_ends_is_not(recorded):
    said = voice(1, syllables=4)
    click = np.concatenate([quiet(0.5), np.full(20, 0.3), quiet(0.5)])
    found = measure(recorded([quiet(2), said, quiet(0.4), said, quiet(0.1), said, click, said, quiet(3)]))
    assert found["Pauses"] == pytest.approx(2 * 60 / 5.5, rel=0.02)
    assert found["Pause length"] == pytest.approx(0.7, abs=0.04)
    assert (found["Speech rate"], found["Articulation rate"]) == pytest.approx((16 / 5.5, 16 / 4.1), rel=0.03)


def test_only_the_participant_is_measured_and_the_wait_for_an_answer_is_no_pause(recorded):
    own, other = voice(1, 110, syllables=4), 3 * voice(1, 250, syllables=4)
    pieces = [other, quiet(0.8), own, quiet(0.5), own, quiet(0.3), other, quiet(1.2), own]
    # The turns are loose, as subtitles are.
    turns = [
        Turn(0, 1.4, "interviewer", "I wonder how I would feel."),
        Turn(1.4, 2.8, "participant", "It was"),
        Turn(3.3, 4.4, "participant", "not good."),
        Turn(4.4, 6, "interviewer", "And I ask again."),
        Turn(6, 7.8, "participant", "That is all."),
    ]
    found = measure(recorded(pieces, turns))
    assert (found["Pitch"], found["Loudness"]) == pytest.approx((110, 20 * np.log10(0.05)), rel=0.02)
    assert (found["Response latency"], found["Pause length"]) == pytest.approx((1.0, 0.5), abs=0.04)
    assert found["Pauses"] == pytest.approx(60 / 3.5, rel=0.03)
    assert (found["Words"], found["Answer length"], found["First-person singular"]) == (7, 3.5, 0)


def test_a_voice_between_two_turns_is_no_pause_where_the_transcript_leaves_the_interviewer_out(recorded):
    turns = [Turn(0, 1, "participant"), Turn(3, 4, "participant")]
    own, other = voice(1, syllables=4), voice(1, 250, syllables=4)
    found = measure(recorded([own, quiet(0.5), other, quiet(0.5), own], turns))
    assert (found["Pauses"], "Pause length" in found, "Response latency" in found) == (0, False, False)


def test_planted_roughness_is_measured(recorded):
    assert measure(recorded([voice(2, jitter=0.02)]))["Jitter"] == pytest.approx(2, abs=0.2)
    assert measure(recorded([voice(2, shimmer=0.08)]))["Shimmer"] == pytest.approx(8, abs=0.8)
    assert measure(recorded([voice(2, noise=0.2)]))["Harmonicity"] == pytest.approx(-20 * np.log10(0.2), abs=1)
    assert measure(recorded([voice(1, 100)]), recorded([voice(1, 200)]))["Pitch variation"] == pytest.approx(6, abs=0.1)


def test_pitch_and_voice_quality_agree_with_praat_on_speech(recorded):
    pairs = []
    for row in read_table(DEMO / "labels.csv")[:6]:
        turn = max(read_table(DEMO / row["transcript"]), key=lambda turn: len(turn["text"]))
        start = float(next(value for key, value in turn.items() if key.startswith("start")))
        samples = Turn(start, start + 5, "participant").cut(AudioFile.inspect(DEMO / row["audio"]).samples())
        ours, theirs = measure(recorded([samples])), praat(samples)
        pairs.append([(ours[name], theirs[f"{name} ({unit})"]) for name, unit in (("Pitch", "Hz"), ("Shimmer", "%"))])
    (pitch, praats_pitch), (shimmer, praats_shimmer) = np.transpose(pairs, (1, 2, 0))
    assert pitch == pytest.approx(praats_pitch, rel=0.03)
    assert shimmer == pytest.approx(praats_shimmer, rel=0.25)


@pytest.mark.parametrize("samples", [np.zeros(16000), quiet(1) * 100, voice(1)[:100]], ids=["silent", "noise", "brief"])
def test_a_recording_without_a_voice_has_no_markers(recorded, samples):
    assert measure(recorded([samples])) == {}


def test_words_are_counted_without_audio():
    found = measure(written("Um, I’m not sure [laughs]. We don't talk; my sister tells me that it's fine."))
    shares = {"First-person singular": 3, "First-person plural": 1, "Negations": 2, "Filled pauses": 1}
    assert found == pytest.approx({"Words": 14} | {name: 100 * count / 14 for name, count in shares.items()})
    assert measure(written("one two three four five " * 6))["Word variety"] == 20


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("No me siento bien y no duermo.", None, 7),
        ("Ich bin müde, was soll ich tun?", None, 7),
        ("我很累", None, 3),
        ("I am not at all well", "de", 6),
        ("とても疲れています", None, 4),
    ],
)
def test_english_word_lists_give_nothing_in_other_languages(text, language, words):
    assert measure(written(text, language)) == {"Words": words}


def test_a_timed_transcript_gives_latency_unless_its_turns_only_abut():
    def talk(gap):
        roles = [("interviewer", 0, 2), ("participant", 1, 1.2), ("participant", 2 + gap, 6), ("interviewer", 3, 4)]
        return Recording(None, tuple(Turn(start, end, role, "well") for role, start, end in roles))

    assert measure(talk(0.7))["Response latency"] == pytest.approx(0.7)
    assert "Response latency" not in measure(talk(0))


def test_it_passes_the_checks_on_plugins(workspace):
    (outcomes,) = check_by_name(workspace, "markers", None, None).values()
    assert [outcome.failure for outcome in outcomes] == [None]

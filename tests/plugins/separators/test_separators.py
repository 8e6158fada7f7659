from itertools import product
from pathlib import Path

import numpy as np
import pytest
from downloads import Imported, wav, write_files

from ablatory.core import SAMPLE_RATE, AudioFile, Turn, UserError
from ablatory.plugins.separators import ByChannel, ByChannelOrVoice, ByVoice, speech, voices
from helpers import DEMO, TINY_WHISPER, read_table


@pytest.fixture(scope="module", params=["d13", "d20"])
def interview(request):
    rows = read_table(DEMO / f"transcripts/{request.param}.csv")
    turns = [Turn(float(row["start"]), float(row["end"]), row["speaker"]) for row in rows]
    return AudioFile.inspect(DEMO / f"audio/{request.param}.opus").samples(), turns


def mask(turns, role, length):
    marked = np.zeros(length, dtype=np.float32)
    for turn in turns:
        turn.cut(marked)[:] += turn.role == role
    return marked > 0


def share_right(found, true, length):
    masks = [(mask(found, role, length), mask(true, role, length)) for role in ("participant", "interviewer")]
    return min((ours & theirs).sum() / theirs.sum() for ours, theirs in masks)


def test_two_voices_are_told_apart(interview):
    samples, turns = interview
    assert share_right(ByChannelOrVoice().separate(np.stack([samples, 0.5 * samples])), turns, len(samples)) > 0.9


def test_speakers_with_a_channel_each_are_told_apart_despite_crosstalk(interview):
    samples, turns = interview
    own = mask(turns, "participant", len(samples))
    channels = np.stack([samples * np.where(own, 0.2, 1), samples * np.where(own, 0.5, 0.1)]).astype(np.float32)
    assert share_right(ByChannel().separate(channels), turns, len(samples)) > 0.9


def test_one_voice_is_never_divided(interview):
    samples, turns = interview
    alone = np.concatenate([turn.cut(samples) for turn in turns if turn.role == "participant"])
    found = ByChannelOrVoice().separate(np.stack([alone, 0.1 * alone]))
    assert mask(found, "participant", len(alone)).mean() > 0.95
    assert {turn.role for turn in found} == {"participant"}
    assert len({turn.role for turn in ByVoice(expect_two=True).separate(alone[None])}) == 2
    assert ByChannel().separate(np.stack([alone, 0.1 * alone])) == found
    with pytest.raises(UserError, match="channel each"):
        ByChannel().separate(alone[None])


def test_raw_recordings_get_speakers_and_a_language_but_short_clips_are_left_whole(workspace, tmp_path):
    files = {"long.opus": (DEMO / "audio/d13.opus").read_bytes(), "silent.wav": wav(np.zeros(21 * SAMPLE_RATE))}
    files |= {"short.wav": wav(AudioFile.inspect(DEMO / "audio/d13.opus").samples()[: 10 * SAMPLE_RATE])}
    corpus = Imported(workspace, write_files(tmp_path / "raw", files), detector=TINY_WHISPER)
    (recording,) = corpus.people["long"].recordings
    assert [turn.role for turn in recording.turns] == ["interviewer", "participant"] * 5
    assert (recording.roles, recording.language, corpus.labels()["long"]) == ("guessed", "en", {"language": "en"})
    assert (corpus.turns("short"), corpus.problems("short")) == ([(0, 10, "participant", "")], "")
    assert "No speech" in corpus.problems("silent") and corpus.labels()["silent"] == {}


def test_a_plugin_can_separate_speakers(workspace, tmp_path):
    plugin = """
from ablatory.core import SpeakerSeparator, Turn, hookimpl

class Halves(SpeakerSeparator):
    name = "halves"

    def separate(self, channels):
        return [Turn(0, 10, "interviewer"), Turn(10, channels.shape[1] / 16000, "participant")]

@hookimpl
def ablatory_speaker_separators():
    return [Halves]
"""
    write_files(workspace.folder, {"plugins/halves.py": plugin})
    folder = write_files(tmp_path / "raw", {"a.wav": wav(np.zeros(21 * SAMPLE_RATE))})
    corpus = Imported(workspace, folder, separator="halves", language="German")
    assert corpus.turns("a") == [(0, 10, "interviewer", ""), (10, 21, "participant", "")]
    assert corpus.people["a"].recordings[0].language == "de"


def test_a_long_recording_is_separated_in_pieces(interview, monkeypatch, tmp_path):
    samples, turns = interview
    monkeypatch.setattr(speech, "_PIECE_SECONDS", 7)
    monkeypatch.delattr(AudioFile, "channels")
    audio = AudioFile.inspect(write_files(tmp_path, {"a.wav": wav(np.stack([samples, samples]).T)}) / "a.wav")
    assert share_right(ByChannelOrVoice().separate_file(audio), turns, len(samples)) > 0.9


def test_an_interviewer_who_says_little_is_still_found(interview):
    samples, turns = interview
    question = np.concatenate([turn.cut(samples) for turn in turns if turn.role == "interviewer"])[: 4 * SAMPLE_RATE]
    answers = [turn.cut(samples) for turn in turns if turn.role == "participant"]
    found = ByVoice().separate(np.concatenate([question, np.zeros(SAMPLE_RATE // 2, np.float32), *answers])[None])
    assert [turn.end for turn in found if turn.role == "interviewer"][-1] == pytest.approx(4.2, abs=0.5)


def test_the_likeliest_speakers_are_the_best_of_all_sequences():
    random = np.random.default_rng(0)
    for _ in range(20):
        leanings, pauses = random.uniform(-1, 1, 8), random.choice([0, 0.5], 7)
        spans = [(start, start + 1) for start in np.cumsum([0, *(1 + pauses)])]
        sequences = np.array([*product([0, 1], repeat=8)])
        scores = sequences @ leanings - np.abs(np.diff(sequences)) @ (0.8 / (1 + 4 * pauses))
        assert list(voices.likeliest_speakers(leanings, spans, 0.8)) == list(sequences[scores.argmax()])


def test_without_the_speaker_model_an_import_stops_and_says_what_to_do(workspace, tmp_path, monkeypatch):
    from ablatory.plugins.separators import speaker_model

    tries = []
    monkeypatch.setattr(speaker_model, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(speaker_model.subprocess, "run", lambda command, **_: tries.append(command))
    monkeypatch.setattr(speaker_model, "is_offline_mode", lambda: True)
    files = {f"{name}.opus": (DEMO / f"audio/{name}.opus").read_bytes() for name in ("d13", "d20")}
    folder = write_files(tmp_path / "raw", files)
    with pytest.raises(UserError, match=r"not on this machine \(HF_HUB_OFFLINE is set.*no separator"):
        Imported(workspace, folder, language="en")
    assert not tries and len(Imported(workspace, folder, language="en", separator=None).people) == 2


def test_a_speaker_model_that_is_not_the_published_one_is_refused_and_not_kept(tmp_path, monkeypatch):
    from ablatory.plugins.separators import speaker_model

    monkeypatch.setattr(speaker_model, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(speaker_model, "_download", lambda _, file, __: Path(file).write_bytes(b"another"))
    with pytest.raises(UserError, match="the published"):
        speaker_model.SpeakerModel()
    assert not [*tmp_path.iterdir()]

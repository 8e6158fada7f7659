"""Who speaks when, in audio that has no transcript."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...core import AudioFile, SpeakerSeparator, Turn, UserError
from .microphones import stretches_by_channel
from .speech import Sound, Stretch, as_turns
from .voices import cells_and_windows, speakers_of

if TYPE_CHECKING:
    from .speaker_model import SpeakerModel


class _InPieces(SpeakerSeparator):
    version = 2

    @abstractmethod
    def stretches(self, sound: Sound) -> list[Stretch]: ...

    def separate(self, channels: np.ndarray) -> Sequence[Turn]:
        return as_turns(self.stretches(sound := Sound.of_array(channels)), sound.seconds)

    def separate_file(self, audio: AudioFile) -> Sequence[Turn]:
        return as_turns(self.stretches(Sound.of_file(audio)), audio.seconds)


class ByVoice(_InPieces):
    """Finds up to two voices with a speaker model, a download of 16 MB. Unless they clearly differ, there is one."""

    name = "voice"

    expect_two: bool = False
    """Always divide the speech in two, for recordings known to have an interviewer."""

    @cached_property
    def _model(self) -> "SpeakerModel":
        from .speaker_model import SpeakerModel

        return SpeakerModel()

    def stretches(self, sound: Sound) -> list[Stretch]:
        cells, vectors = [], []
        for offset, channels, spans in sound.with_speech():
            own, windows = zip(*cells_and_windows(spans), strict=True)
            cells += [(offset + start, offset + end) for start, end in own]
            vectors.append(self._model.vectors(channels.mean(axis=0), windows))
        speakers = speakers_of(np.concatenate(vectors), cells, self.expect_two) if cells else []
        return [(*cell, int(speaker)) for cell, speaker in zip(cells, speakers, strict=True)]


class ByChannel(_InPieces):
    """For two speakers with a microphone each. Speech belongs to the channel on which it is louder."""

    name = "channel"

    def stretches(self, sound: Sound) -> list[Stretch]:
        if sound.channel_count < 2:
            raise UserError("The speakers do not have a channel each; separate them by voice.")
        return stretches_by_channel(sound) or [(*span, 0) for span in sound.speech()]


class ByChannelOrVoice(ByVoice):
    """By channel where the speakers have their own, and otherwise by voice."""

    name = "channel-or-voice"

    def stretches(self, sound: Sound) -> list[Stretch]:
        return stretches_by_channel(sound) or super().stretches(sound)


SEPARATORS = [ByChannelOrVoice, ByVoice, ByChannel]

"""Who speaks when, in audio that has no transcript."""

from collections.abc import Sequence

import numpy as np

from ...core import SAMPLE_RATE, SpeakerSeparator, Turn, UserError


class ByVoice(SpeakerSeparator):
    """Finds up to two voices by timbre and pitch. Where they do not clearly differ, there is taken to be one."""

    name = "voice"

    expect_two: bool = False
    """Always divide the speech in two, for recordings known to have an interviewer."""

    def separate(self, channels: np.ndarray) -> Sequence[Turn]:
        from .speech import as_turns
        from .voices import stretches_by_voice

        samples = channels[0] if len(channels) == 1 else channels.mean(axis=0)
        return as_turns(stretches_by_voice(samples, self.expect_two), len(samples) / SAMPLE_RATE)


class ByChannel(SpeakerSeparator):
    """For two speakers with a microphone each. Speech belongs to the channel on which it is louder."""

    name = "channel"

    def separate(self, channels: np.ndarray) -> Sequence[Turn]:
        from .microphones import turns_by_channel
        from .speech import as_turns, speech_spans

        if len(channels) < 2:
            raise UserError("The speakers do not have a channel each; separate them by voice.")
        samples = channels.mean(axis=0)
        return turns_by_channel(channels) or as_turns(
            [(start, end, 0) for start, end in speech_spans(samples)], len(samples) / SAMPLE_RATE
        )


class ByChannelOrVoice(SpeakerSeparator):
    """By channel where the speakers have their own, and otherwise by voice."""

    name = "channel-or-voice"

    def separate(self, channels: np.ndarray) -> Sequence[Turn]:
        from .microphones import turns_by_channel

        return turns_by_channel(channels) or ByVoice().separate(channels)


SEPARATORS = [ByChannelOrVoice, ByVoice, ByChannel]

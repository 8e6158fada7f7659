"""Recordings whose speech is known to be the participant's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ....core import Intake, Problem, Recording, Turn, UserError
from ..files import File, left_out
from ..roster import REST_IS_KEPT, Roster
from ..transcripts.roles import fitted


@dataclass(frozen=True)
class Clip:
    """Without `spans`, the whole of the audio is one turn. One that has words needs no audio."""

    person: str
    audio: File | None
    text: File | None = None
    spans: Sequence[tuple[float, float]] = ()
    task: str | None = None


def add_clips(
    clips: Sequence[Clip], roster: Roster, intake: Intake, language: str | None = None
) -> dict[str, list[Clip]]:
    """Returns each person's clips that could be read, in the order of their recordings."""

    def read(clip: Clip) -> Recording | Problem:
        text = ""
        try:
            text = " ".join(clip.text.text().split()) if clip.text else ""
            if not clip.audio:
                raise UserError(f"The answer {clip.task} has no audio.")
            audio = clip.audio.audio()
            turns = [Turn(start, end, "participant", text) for start, end in clip.spans or [(0.0, audio.seconds)]]
            checked = fitted(turns, audio, f"the turns of {clip.audio.name}", lambda m: roster.note(clip.person, m))
            return Recording(audio, checked, language, task=clip.task)
        except UserError as error:
            problem = left_out(clip.person, error)
            if not text:
                return problem
            roster.note(clip.person, f"{error} {REST_IS_KEPT}")
            return Recording(None, (Turn(None, None, "participant", text),), language, task=clip.task)

    readable = defaultdict(list)
    clips = roster.to_open(clips, intake, lambda clip: clip.person, lambda c: [c.audio.path] if c.audio else [])
    for clip, result in zip(clips, intake.each("Reading recordings", read, clips), strict=True):
        if isinstance(result, Problem):
            roster.problems.append(result)
        else:
            roster.recordings[clip.person].append(result)
            readable[clip.person].append(clip)
    return readable

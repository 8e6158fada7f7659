"""Who spoke when, without words."""

from .....core import Line, Transcript, TranscriptReader, UserError
from ..shared_files import of_this_recording
from ..times import seconds


class Rttm(TranscriptReader):
    """The times and speakers that a diarisation program writes, for one recording or many. The run adds the words."""

    name = "rttm"
    suffixes = (".rttm",)
    example = "SPEAKER p01 1 0.5 1.5 <NA> <NA> Interviewer <NA> <NA>\n"

    def read(self, transcript: Transcript) -> list[Line]:
        rows = enumerate(map(str.split, transcript.text.splitlines()), 1)
        turns = {place: fields for place, fields in rows if fields[1:] and fields[0].upper() == "SPEAKER"}
        lines = []
        for place, fields in of_this_recording(turns.items(), [fields[1] for fields in turns.values()], transcript):
            start, length = map(seconds, fields[3:5]) if len(fields) >= 8 else (None, None)
            if start is None or length is None:
                raise UserError(f"Line {place} of {transcript.name} lacks a start, a duration or a speaker.")
            # The format allows no space in a name, but people write them.
            speaker = " ".join(fields[7 : max(8, len(fields) - 2)])
            lines.append(Line(start, round(start + length, 6), speaker, ""))
        return lines

"""What the formats for a user's own study share: reading transcripts, and listening where there are none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from fnmatch import fnmatch
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from ....core import (
    AudioFile,
    CorpusFormat,
    Languages,
    Line,
    Participant,
    Recording,
    Refusal,
    SpeakerSeparator,
    Turn,
    UserError,
    shortlist,
    text_of,
)
from ...separators import ByChannelOrVoice
from ..files import MEDIA, File, Note, walk
from ..roster import REST_IS_KEPT, Outcome, Roster, attempt, left_out
from ..transcripts.lines import Readers
from ..transcripts.names import key_of
from ..transcripts.roles import Cast, Part, recurring_interviewers
from .entries import Entry, with_companions
from .languages import DETECTOR, detect_languages, language_code, set_language
from .meetings.tracks import lines_heard, mixed_down, with_speakers

# Less audio than this is a clip of one speaker, and too little to be worth loading a model for.
_SECONDS_TO_LISTEN = 20
# A table may lie in a home folder.
_MOST_OTHER_FILES = 10_000
_OF_ANOTHER_KIND = "It is not a kind of recording or transcript that can be read."


class Study(CorpusFormat):
    speakers: dict[str, Part] = {}  # noqa: RUF012
    """The role of each name in the transcripts, beside the usual ones such as `Doctor` and `PAR`."""
    separator: SpeakerSeparator | None = ByChannelOrVoice()
    """Finds who speaks when in audio that has no transcript. Empty takes all of it as the participant's."""
    language: str | None = None
    """A name or a code, such as `en`, for people who have no language label. Empty finds it from their words."""
    detector: str | None = DETECTOR
    """The Whisper model that finds the language of untranscribed people. Empty leaves that to each run."""
    encodings: dict[str, str] = {}  # noqa: RUF012
    """The encoding of a text file that is misread, such as `cp1250`, by the file's name or a pattern like `*.txt`."""

    _used: dict[Path, str | None] = {}  # noqa: RUF012

    def open(self, path: Path) -> File:
        """Of the names and patterns in `encodings` that fit it, the longest counts."""
        place, given = path.as_posix().casefold(), self.encodings
        fitting = [n for n in given if place.endswith(f"/{n}".casefold()) or fnmatch(place, f"*/{n}".casefold())]
        named = given[max(fitting, key=len)] if fitting else None
        self._used.setdefault(path, None)
        return replace(File.loose(path), encoding=named, on_decoded=lambda own: self._used.update({path: own}))

    @property
    def cast(self) -> Cast:
        return Cast(self.speakers, Readers(self.transcript_readers) if self.transcript_readers else Readers())

    def add_entries(self, entries: Sequence[Entry], roster: Roster) -> None:
        if self.language and not language_code(self.language):
            raise UserError(f"Whisper knows no language '{self.language}'; give a code such as en.")
        cast = self.cast
        entries = [own for entry in entries for own in with_companions(entry, cast, roster)]
        roster.used |= dict.fromkeys(file for entry in entries for file in entry.files())
        outcomes = roster.read_each(entries, partial(self._read, cast))
        hosts = recurring_interviewers([(entry.person, own) for entry, own, _ in outcomes if own], cast)
        for done, outcome in enumerate(outcomes):
            entry, recording, notes = self._with_interviewers_known(outcome, hosts)
            if not recording:
                roster.unused |= dict.fromkeys(entry.files(), notes[-1])
            elif recording.audio and not recording.turns and not self.intake.is_glance:
                self.intake.report(f"Listening for speakers, {done} of {len(outcomes)}")
                try:
                    recording = self._separated(recording, recording.audio, notes.append)
                except UserError as error:
                    recording, notes = None, [*notes, left_out(error)]
            roster.add(entry, recording, notes)
        if self.separator:
            self.separator.release()
        self._add_languages(roster)
        # Text is quick to decode, so a glance shows the encoding even of what it left closed.
        for path in {path for entry in entries for path in entry.transcripts} - self._used.keys():
            with suppress(UserError):
                self.open(path).text()
        roster.used |= self._used

    def account_for(self, folder: Path, roster: Roster, reason: str) -> None:
        """At a glance, lists the files of which nothing has been said. `reason` is for those that could be read."""
        if not self.intake.is_glance:
            return
        readable, known = (*MEDIA, *self.cast.readers.suffixes), {*roster.used, *roster.unused}
        known |= {file.resolve() for file in known}
        for file in islice(walk(folder), len(known) + _MOST_OTHER_FILES):
            if file not in known and file.resolve() not in known:
                roster.unused[file] = reason if file.suffix.lower() in readable else _OF_ANOTHER_KIND

    def _with_interviewers_known(self, outcome: Outcome[Entry], hosts: set[str]) -> Outcome[Entry]:
        """Reads again where the guess fell on someone who, as the whole study shows, holds the interviews."""
        entry, recording, _ = outcome
        if not (hosts and recording and recording.roles == "guessed"):
            return outcome
        roles = {name: turns[0].role for name, turns in recording.cast().items()}
        own = [name for name in roles if key_of(name) in hosts]
        if len(own) == len(roles) or all(roles[name] == "interviewer" for name in own):
            return outcome
        given: dict[str, Part] = dict.fromkeys(own, "interviewer")
        _, again, notes = attempt(entry, partial(self._read, replace(self.cast, given=given | self.speakers)))
        why = f"Taken as an interviewer, for speaking in several people's recordings: {shortlist(own)}."
        return entry, again, [why, *notes]

    def _read(self, cast: Cast, entry: Entry, note: Note) -> Recording:
        """A recording with no turns is still to be listened to."""
        try:
            audio, heard = self._sound(entry, note)
        except UserError as error:
            if isinstance(error, Refusal) or not (entry.text or entry.transcripts):
                raise
            note(f"{error} {REST_IS_KEPT}")
            audio, heard = None, []
        files = [self.open(path) for path in entry.transcripts]
        if files and entry.text:
            note("A row has both a transcript and text; the transcript is read.")
        elif not audio and ":" in entry.text and cast.role(entry.text.partition(":")[0]):
            files = [dialogue_file(entry.text)]
        if files or (heard and not entry.text):
            recording = cast.recording(entry.person, files, audio, note, partial(with_speakers, heard=heard))
        elif audio:
            is_raw = self.separator and not entry.text and audio.seconds >= _SECONDS_TO_LISTEN
            recording = Recording(audio, () if is_raw else (Turn(0.0, audio.seconds, "participant", entry.text),))
        else:
            recording = Recording(None, (Turn(None, None, "participant", entry.text),) if entry.text else ())
        image = str(entry.image) if entry.image else None
        return replace(recording, image=image, task=entry.task, features=dict(entry.features))

    def _sound(self, entry: Entry, note: Note) -> tuple[AudioFile | None, list[Line]]:
        """The recording of all the speakers, and who speaks when in it, if each has a track."""
        if not entry.tracks or self.intake.is_glance:
            path = entry.audio or next((path for _, path in entry.tracks), None)
            return path and AudioFile.inspect(path), []
        try:
            tracks = [(name, AudioFile.inspect(path)) for name, path in entry.tracks]
        except UserError as error:
            if not entry.audio or isinstance(error, Refusal):
                raise
            note(f"{error} The speakers' own tracks are not used.")
            return AudioFile.inspect(entry.audio), []
        if not entry.audio:
            note("No recording has all the speakers, so their own tracks are mixed, as if all began together.")
        audio = AudioFile.inspect(entry.audio or mixed_down(tracks, self.intake))
        return audio, lines_heard(audio, tracks, self.intake)

    def _separated(self, recording: Recording, audio: AudioFile, note: Note) -> Recording:
        chosen = self.separator
        assert chosen
        rows = self.intake.remember(audio, chosen.identity(), lambda: [*map(astuple, chosen.separate_file(audio))])
        name = audio.name
        if not (turns := tuple(Turn(*row) for row in rows)):
            note(f"No speech was found in {name}; the whole of it counts as the participant's.")
            return replace(recording, turns=(Turn(0.0, audio.seconds, "participant"),))
        if all(turn.role == "participant" for turn in turns):
            note(f"{name} has no transcript, and no second voice stands out; all of its speech is the participant's.")
            return replace(recording, turns=turns)
        note(f"{name} has no transcript, so its two speakers were separated; listen, and check their roles.")
        return replace(recording, turns=turns, roles="guessed")

    def _add_languages(self, roster: Roster) -> None:
        unknown = []
        if self.language:
            found = Languages([Participant(person, tuple(own), {}) for person, own in roster.recordings.items()])
            if found.codes and language_code(self.language) not in found.codes:
                roster.note(None, f"The language is given as {self.language}, but the words look like {found}.")
        for person, recordings in roster.recordings.items():
            if named := roster.labels[person].get("language", self.language):
                set_language(person, code := language_code(str(named)), roster)
                if not code:
                    roster.note(None, f"Whisper knows no language '{named}', so it will detect those people's itself.")
            elif sum(r.audio.seconds for r in recordings if r.audio and not text_of(r.turns)) >= _SECONDS_TO_LISTEN:
                unknown.append(person)
        if self.detector:
            detect_languages(unknown, roster, self.detector)


def dialogue_file(text: str) -> File:
    return File(PurePosixPath("the dialogue.txt"), Path(), content=text.encode(), encoding="utf-8")

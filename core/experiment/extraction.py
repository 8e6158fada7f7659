"""The label-blind half of a run: transcripts, assessments and features, each cached by content."""

import hashlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...storage.cache import Cache, fingerprint
from ..data.audio import SAMPLE_RATE
from ..data.corpus import Participant, Recording, Turn, pack_turns, text_of
from ..data.stream import Samples, Stream, slices
from ..stages.asking_again import Remembering
from ..stages.assessment import Assessment
from ..stages.kinds import (
    AudioEncoder,
    Augmenter,
    Encoder,
    Extractor,
    ImageEncoder,
    PersonEncoder,
    TextEncoder,
    Transcriber,
)
from ..stages.language import LanguageModel
from ..support.devices import return_freed_pages
from ..support.errors import UserError
from .progress import Progress

# One encoder's features for each of a person's recordings. None means that there was nothing to encode.
Pieces = list[np.ndarray | None]
# These are given no samples, and so no augmented ones.
Unheard = TextEncoder | ImageEncoder | PersonEncoder
# In the cache: a recording's digest, and a key.
_Place = tuple[str, str]
# Marks a cached assessment that someone has reviewed, and that therefore stays as it is.
REVIEWED = "reviewed"
_RECORDINGS_BETWEEN_SWEEPS = 20
_AUGMENTED_AT_ONCE = 120 * SAMPLE_RATE


@dataclass
class Step:
    """`computed` and `cached` count recordings."""

    name: str
    seconds: float = 0.0
    computed: int = 0
    cached: int = 0

    def count(self, recordings: int, *, cached: bool) -> None:
        self.cached += recordings * cached
        self.computed += recordings * (not cached)

    @contextmanager
    def timed(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - began


class Extraction:
    """Takes people whose labels have been removed. Each method loads its models only on a cache miss."""

    def __init__(self, cache: Cache, progress: Progress, *, retry: bool = False) -> None:
        """`retry` asks a language model again wherever a failed reply left someone without a score or a summary."""
        self._retry = retry
        self._cache = cache
        self._progress = progress
        self.steps: list[Step] = []

    def transcribe(self, transcriber: Transcriber, people: Sequence[Participant]) -> Iterator[Participant]:
        step, identity = self._step("transcribe"), transcriber.identity()
        wanted = sum(transcriber.applies_to(recording) for person in people for recording in person.recordings)
        self._progress.begin("Transcribing", wanted)

        def heard(recording: Recording) -> Recording:
            if not recording.audio or not transcriber.applies_to(recording):
                return recording
            times = [(turn.start, turn.end) for turn in recording.turns]
            key = fingerprint(identity, times, recording.language, *recording.repairs)
            texts = self._cache.read_document(recording.digest, key)
            if not (cached := texts is not None):
                samples = _as_taken_by(transcriber, recording.audio.stream)
                with transcriber.placed():
                    texts = list(transcriber.transcribe(samples, recording.turns, recording.language))
                self._cache.write_document(recording.digest, key, texts)
            step.count(1, cached=cached)
            self._progress.advance(skipped=cached)
            turns = zip(recording.turns, texts, strict=True)
            return replace(recording, turns=tuple(replace(turn, text=text) for turn, text in turns))

        for person in people:
            with step.timed():
                recordings = tuple(map(heard, person.recordings))
            yield replace(person, recordings=recordings)
        transcriber.release()

    def assess(self, llm: LanguageModel, people: Sequence[Participant]) -> Iterator[tuple[str, Assessment]]:
        if not llm.computes:
            yield from self.fetch("llm", llm, people).items()
            return
        step, identity = self._step("llm"), llm.identity()
        places = [place_of_assessment(identity, person, person.turns) for person in people]
        with step.timed():
            # People with the same words have one place, and so one assessment.
            known = {place: self._assessment(llm, *place) for place in places}
            unread = [person for person, place in zip(people, places, strict=True) if not known[place][1]]
            if dialogues := [as_shown(llm, person.turns) for person in unread if text_of(person.turns)]:
                with llm.strategy.placed():
                    llm.strategy.prepare(self._progress.through("Preparing the dialogues", dialogues))
                self._progress.begin("Loading the language model", 0)
                llm.warm_up()
        self._progress.begin("The language model is reading", len(people))
        for person, place in zip(people, places, strict=True):
            assessment, cached = known[place]
            if not (assessment and cached):
                with step.timed():
                    self._keep(*place, assessment := _completed(llm, person.turns, assessment))
                    known[place] = assessment, True
                    # Texts of many lengths leave freed memory scattered, which would otherwise add up.
                    if step.computed % _RECORDINGS_BETWEEN_SWEEPS == 0:
                        return_freed_pages()
            step.count(len(person.recordings), cached=cached)
            self._progress.advance(skipped=cached)
            yield person.id, assessment
        llm.release()

    def _assessment(self, llm: LanguageModel, owner: str, key: str) -> tuple[Assessment | None, bool]:
        """What is cached, and whether the model need not be asked."""
        if (document := self._cache.read_document(owner, key)) is None:
            return None, False
        assessment = Assessment.model_validate(document)
        if assessment.passages:
            assessment.states = self._cache.read_array(owner, key)
            return assessment, assessment.states is not None
        may_ask = self._retry and not llm.repeats_itself and REVIEWED not in document
        return assessment, not (may_ask and assessment.is_incomplete())

    def _keep(self, owner: str, key: str, assessment: Assessment) -> None:
        if assessment.states is not None:
            self._cache.write_array(owner, key, assessment.states)
        self._cache.write_document(owner, key, assessment.model_dump())

    def fetch(self, name: str, stage: Extractor, people: Sequence[Participant]) -> dict[str, Any]:
        step = self._step(name)
        step.count(sum(len(person.recordings) for person in people), cached=True)
        with step.timed():
            return {person.id: stage.fetch(person) for person in people}

    def encode(
        self, name: str, encoder: Unheard, people: Sequence[Participant], assessments: Mapping[str, Assessment]
    ) -> dict[str, Pieces]:
        """What is of the whole person, as a summary is, gives one piece."""
        step, identity = self._step(name), encoder.identity()
        places: dict[str, list[_Place | None]] = {}
        arrays: dict[_Place | None, np.ndarray | None] = {None: None}
        missing: dict[_Place, Any] = {}
        with step.timed():
            for person in people:
                sources, places[person.id] = _sources(encoder, person, assessments), []
                for recording, source in zip(person.recordings, sources, strict=False):
                    place = None if source is None else (recording.digest, fingerprint(identity, _content(source)))
                    places[person.id].append(place)
                    if place:
                        arrays[place] = self._cache.read_array(*place)
                        cached = arrays[place] is not None or place in missing
                        step.count(len(person.recordings) // len(sources), cached=cached)
                        if not cached:
                            missing[place] = source
            self._progress.begin(f"Encoding ({name})", len(missing))
            # Texts of like lengths fill a batch with little padding.
            order = sorted(missing, key=lambda place: len(str(missing[place])), reverse=True)
            each = partial(map, encoder.encode) if isinstance(encoder, PersonEncoder) else encoder.encode_each
            with encoder.placed():
                for place, array in zip(order, each([missing[place] for place in order]), strict=True):
                    arrays[place] = self._kept(place, encoder, array)
                    self._progress.advance()
        encoder.release()
        return {person: [arrays[place] for place in own] for person, own in places.items()}

    def encode_audio(
        self,
        encoders: Mapping[str, AudioEncoder],
        augmenters: Sequence[Augmenter],
        people: Sequence[Participant],
        copies: Mapping[str, int],
    ) -> dict[str, list[dict[str, Pieces]]]:
        """By person, copy and encoder. Each recording is decoded once and each copy made once, for all encoders."""
        steps = {name: self._step(name) for name in encoders}
        augmenting = self._step("augment") if copies else Step("augment")
        identities = {name: encoder.identity() for name, encoder in encoders.items()}
        self._progress.begin(f"Encoding speech ({', '.join(encoders)})", len(people))

        def encode_copy(recording: Recording, speech: Callable[[], Samples], copy: int) -> dict[str, np.ndarray]:
            augmenter = augmenters[(copy - 1) % len(augmenters)] if copy else None
            samples = (
                cache(partial(_augmented, recording, speech, augmenter, copy, augmenting)) if augmenter else speech
            )
            arrays = {}
            for name, encoder in encoders.items():
                change = augmenter and [augmenter.identity(), copy]
                key = fingerprint(identities[name], recording.speech_spans, change, *recording.repairs)
                augmenting_before = augmenting.seconds
                with steps[name].timed():
                    arrays[name] = self._cache.read_array(recording.digest, key)
                    if not (cached := arrays[name] is not None):
                        with encoder.placed():
                            encoded = encoder.encode(_as_taken_by(encoder, samples))
                            arrays[name] = self._kept((recording.digest, key), encoder, encoded)
                steps[name].seconds -= augmenting.seconds - augmenting_before
                steps[name].count(not copy, cached=cached)
            return arrays

        features = {}
        for person in people:
            versions = range(1 + copies.get(person.id, 0))
            features[person.id], decoded = [{name: [] for name in encoders} for _ in versions], False
            for recording in person.recordings:
                speech, augmenting_before = cache(recording.speech_stream), augmenting.seconds
                for copy in versions:
                    arrays = encode_copy(recording, speech, copy) if recording.speech_spans else {}
                    for name in encoders:
                        features[person.id][copy][name].append(arrays.get(name))
                augmenting.count(len(versions) > 1, cached=augmenting.seconds == augmenting_before)
                decoded |= speech.cache_info().misses > 0
            self._progress.advance(skipped=not decoded)
        for encoder in encoders.values():
            encoder.release()
        return features

    def _step(self, name: str) -> Step:
        self.steps.append(Step(name))
        return self.steps[-1]

    def _kept(self, place: _Place, encoder: Encoder, features: Any) -> np.ndarray:
        array = np.asarray(features)
        # An encoder of bulky features, such as pictures, may choose a narrower type.
        array = array.astype(np.float32) if array.itemsize > 4 else array
        if fault := fault_of(encoder, array):
            raise UserError(f"The encoder {encoder.name} {fault}.")
        self._cache.write_array(*place, array)
        return array


def fault_of(encoder: Encoder, features: np.ndarray) -> str | None:
    """Only a feature with a name may be missing."""
    names = encoder.feature_names()
    if (
        np.ndim(features) != 2
        or not np.size(features)
        or (np.isinf(features) if names else ~np.isfinite(features)).any()
    ):
        return f"must return finite (steps, width) values, not {np.shape(features)}"
    if names and not len(names) == len(set(names)) == features.shape[1]:
        return f"must have a different name for each of its {features.shape[1]} features, and has {len(set(names))}"
    return None


def assess(llm: LanguageModel, turns: Sequence[Turn]) -> Assessment:
    if not text_of(turns):
        return Assessment(failure="The transcript has none of the participant's words.")
    with llm.placed():
        return llm.strategy.assess(as_shown(llm, turns), llm).model_copy(update={"concessions": llm.concessions()})


def _completed(llm: LanguageModel, turns: Sequence[Turn], earlier: Assessment | None) -> Assessment:
    """Only what the `earlier` one lacks is new. A strategy that does not record its replies cannot change its score."""
    if not earlier:
        return assess(llm, turns)
    if earlier.passages:
        return earlier.model_copy(update={"states": assess(llm, turns).states})
    later = assess(cast(LanguageModel, Remembering(llm, earlier)), turns)
    later.concessions = [*dict.fromkeys(earlier.concessions + later.concessions)]
    return later if later.completes(earlier) else earlier


def place_of_assessment(identity: Any, person: Participant, turns: Sequence[Turn]) -> tuple[str, str]:
    """In the cache. `identity` is the language model's."""
    return person.recordings[0].digest, fingerprint(identity, pack_turns(turns))


def as_shown(llm: LanguageModel, turns: Sequence[Turn]) -> Sequence[Turn]:
    # Blanked and not removed, so that evidence keeps its turn numbers.
    return [turn if llm.strategy.speakers in (turn.role, "both") else replace(turn, text="") for turn in turns]


def _sources(encoder: Unheard, person: Participant, assessments: Mapping[str, Assessment]) -> list[Any]:
    if isinstance(encoder, PersonEncoder):
        return [person.recordings]
    if isinstance(encoder, ImageEncoder):
        return [Path(recording.image) if recording.image else None for recording in person.recordings]
    if encoder.reads == "summary":
        return [assessments[person.id].summary]
    return [text_of(recording.turns, encoder.reads) or None for recording in person.recordings]


def _content(source: str | Path | Sequence[Recording]) -> Any:
    if isinstance(source, Path):
        return hashlib.sha256(source.read_bytes()).hexdigest()
    if isinstance(source, str):
        return source
    return [[own.digest, pack_turns(own.turns), own.language, *own.repairs] for own in source]


def _as_taken_by(stage: AudioEncoder | Transcriber, samples: Callable[[], Samples]) -> Any:
    return samples() if stage.takes_streams else np.asarray(samples())


def _augmented(
    recording: Recording, speech: Callable[[], Samples], augmenter: Augmenter, copy: int, step: Step
) -> Samples:
    def changed(samples: Samples) -> np.ndarray:
        return augmenter.augment(np.asarray(samples), np.random.default_rng([int(recording.digest, 16), copy]))

    with step.timed():
        if isinstance(samples := speech(), np.ndarray) or not augmenter.works_in_pieces:
            return changed(samples)

        # Every piece has the same seed, and so is changed alike.
        def pieces() -> Iterator[np.ndarray]:
            return (changed(samples[part]) for part in slices(len(samples), _AUGMENTED_AT_ONCE))

        return Stream(pieces, sum(map(len, pieces())))

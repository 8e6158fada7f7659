"""The label-blind half of a run: transcripts, assessments and features, each cached by content."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..storage.cache import Cache, fingerprint
from .assessment import Assessment
from .corpus import Participant, Recording, Turn, pack_turns, text_of
from .errors import UserError
from .kinds import AudioEncoder, Augmenter, TextEncoder, Transcriber
from .language import LanguageModel
from .progress import Progress

# Features by person, copy and encoder.
Features = dict[str, dict[int, dict[str, np.ndarray]]]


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

    def __init__(self, cache: Cache, progress: Progress) -> None:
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
            key = fingerprint(identity, [(turn.start, turn.end) for turn in recording.turns], recording.language)
            texts = self._cache.read_document(recording.digest, key)
            if not (cached := texts is not None):
                texts = list(transcriber.transcribe(recording.audio.samples(), recording.turns, recording.language))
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
        step, identity = self._step("llm"), llm.identity()
        self._progress.begin("The language model is reading", len(people))
        for person in people:
            with step.timed():
                owner, key = person.recordings[0].digest, fingerprint(identity, pack_turns(person.turns))
                document = self._cache.read_document(owner, key)
                if not (cached := document is not None):
                    document = assess(llm, person.turns).model_dump()
                    self._cache.write_document(owner, key, document)
            step.count(len(person.recordings), cached=cached)
            self._progress.advance(skipped=cached)
            yield person.id, Assessment.model_validate(document)
        llm.release()

    def encode_text(
        self, name: str, encoder: TextEncoder, people: Sequence[Participant], assessments: Mapping[str, Assessment]
    ) -> dict[str, np.ndarray]:
        step, identity = self._step(name), encoder.identity()
        self._progress.begin(f"Encoding text ({name})", len(people))
        features = {}
        for person in people:
            text = assessments[person.id].summary if encoder.reads == "summary" else text_of(person.turns, encoder.reads)
            cached = True
            if text is not None:
                key = fingerprint(identity, text)
                with step.timed():
                    features[person.id], cached = self._array(person.recordings[0], key, encoder, lambda t=text: t)
                step.count(len(person.recordings), cached=cached)
            self._progress.advance(skipped=cached)
        encoder.release()
        return features

    def encode_audio(
        self,
        encoders: Mapping[str, AudioEncoder],
        augmenters: Sequence[Augmenter],
        people: Sequence[Participant],
        copies: Mapping[str, int],
    ) -> Features:
        """All encoders hear each recording in turn, so that it is decoded once and each copy is made once."""
        steps = {name: self._step(name) for name in encoders}
        augmenting = self._step("augment") if copies else Step("augment")
        identities = {name: encoder.identity() for name, encoder in encoders.items()}
        self._progress.begin(f"Encoding speech ({', '.join(encoders)})", len(people) + sum(copies.values()))
        features: Features = {}
        for person in people:
            recordings = [recording for recording in person.recordings if recording.speech_spans]
            speeches = [cache(recording.speech) for recording in recordings]
            features[person.id], fresh_copies = {}, False
            for copy in range(1 + copies.get(person.id, 0)):
                augmenter = augmenters[(copy - 1) % len(augmenters)] if copy else None
                origin = augmenter and [augmenter.identity(), copy]
                parts: dict[str, list[np.ndarray]] = {name: [] for name in encoders}
                all_cached = True
                for recording, speech in zip(recordings, speeches, strict=True):
                    samples = _copy_of(recording, speech, augmenter, copy, augmenting) if augmenter else speech
                    for name, encoder in encoders.items():
                        key = fingerprint(identities[name], recording.speech_spans, origin)
                        augmented_before = augmenting.seconds
                        with steps[name].timed():
                            array, cached = self._array(recording, key, encoder, samples)
                        steps[name].seconds -= augmenting.seconds - augmented_before
                        steps[name].count(not copy, cached=cached)
                        parts[name].append(array)
                        all_cached &= cached
                features[person.id][copy] = {name: np.concatenate(arrays) for name, arrays in parts.items()}
                fresh_copies |= bool(copy) and not all_cached
                self._progress.advance(skipped=all_cached)
            augmenting.count(len(recordings) * (person.id in copies), cached=not fresh_copies)
        for encoder in encoders.values():
            encoder.release()
        return features

    def _step(self, name: str) -> Step:
        self.steps.append(Step(name))
        return self.steps[-1]

    def _array(
        self, recording: Recording, key: str, encoder: AudioEncoder | TextEncoder, source: Callable
    ) -> tuple[np.ndarray, bool]:
        if (array := self._cache.read_array(recording.digest, key)) is not None:
            return array, True
        array = np.asarray(encoder.encode(source()), dtype=np.float32)
        if array.ndim != 2 or not array.size or not np.isfinite(array).all():
            raise UserError(f"The encoder {encoder.name} must return finite (steps, width) values, not {array.shape}.")
        self._cache.write_array(recording.digest, key, array)
        return array, False


def assess(llm: LanguageModel, turns: Sequence[Turn]) -> Assessment:
    if not text_of(turns):
        return Assessment(failure="The transcript has none of the participant's words.")
    if llm.strategy.speakers == "participant":
        # Blanked and not removed, so that evidence keeps its turn numbers.
        turns = [turn if turn.role == "participant" else replace(turn, text="") for turn in turns]
    return llm.strategy.assess(turns, llm)


def _copy_of(
    recording: Recording, speech: Callable[[], np.ndarray], augmenter: Augmenter, copy: int, step: Step
) -> Callable[[], np.ndarray]:
    @cache
    def samples() -> np.ndarray:
        with step.timed():
            return augmenter.augment(speech(), np.random.default_rng([int(recording.digest, 16), copy]))

    return samples

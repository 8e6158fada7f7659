"""What a workspace stores, as plain values. Each field is a column, so every change here needs a new format."""

from dataclasses import dataclass, field
from typing import Any, Literal, dataclass_transform

Document = dict[str, Any]
# A fit and an import have predictions. The others are about a fit, and have findings.
Kind = Literal["fit", "import", "leak audit", "learning curve"]
ACTIVE = ("queued", "running")
# Wherever a participant is stored, a visit's ID is its person's, then this, then its name.
VISIT_MARK = " @ "
# It ends the name of a run of another tool's predictions, and so goes wherever that name does.
UNCHECKED = "not checked for leakage"


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class Record:
    """An `id` of 0 stands for a number that is given out on storing."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True)


class StoredCorpus(Record):
    """One import. Importing a name again adds another, so earlier runs keep the labels that they used."""

    id: int = 0
    name: str
    format: str
    path: str
    synthetic: bool
    imported: float
    digest: str
    problems: list[Any]
    # What the format was told. It is not known for an import of format 1.
    options: Document | None


class Withdrawal(Record):
    """A digest by which an import knows someone who was deleted. All the marks of one person share a `person`."""

    mark: str
    person: str


class ClassMeaning(Record):
    """A label's classes from the best off to the worst, and those that are cases. It outlives new imports."""

    corpus: str
    label: str
    order: list[Any]
    cases: list[Any]


class Person(Record):
    """A participant, or one of their visits, without the recordings, which take long to load."""

    corpus_id: int = 0
    id: str
    split: str | None
    labels: Document
    recording_count: int
    seconds: float
    # How many of the person's visits came before.
    place: int = 0


class StoredParticipant(Person):
    recordings: list[Any]


class Transcript(Record):
    """What a transcriber heard, where that is not the corpus's own text."""

    corpus_id: int
    participant: str
    transcriber: str
    turns: list[Any]


class Scorer(Record):
    """A language model with a strategy, an instrument and a transcriber. Runs that share these share its assessments.

    The instrument is kept whole, so that its scores stay readable when its file is changed or removed.
    """

    key: str
    title: str
    settings: Document
    instrument: Document
    transcriber: str
    created: float
    # The corpus's tasks that it reads. None of them means all.
    tasks: list[Any] = field(default_factory=list)


class Score(Record):
    """An assessment without its prompts and replies, of which `reading` is a digest.

    `unscored_in` are the runs that had finished before a failed score was asked for again, and given.
    """

    corpus_id: int
    scorer: str
    participant: str
    score: float | None
    outline: Document
    reading: str
    unscored_in: list[Any] = field(default_factory=list)


class StoredAssessment(Score):
    document: Document


class OfAReview(Record):
    """It hangs on the corpus's name and on what the scorer said, so it outlives runs, caches and new imports."""

    corpus: str
    participant: str
    scorer: str
    reading: str
    reviewer: str


class Review(OfAReview):
    """A reviewer's view of one person. It is `blind` if every change to it was."""

    verdict: str
    items: Document
    note: str
    score: float | None
    blind: bool
    saved: float


class ReviewChange(OfAReview):
    """It is `blind` if it was made in a blind review, before the person's labels had been shown."""

    id: int = 0
    field: str
    before: str
    after: str
    undoes: int | None
    blind: bool
    saved: float
    tab: str
    number: int


class Blinding(Record):
    corpus: str
    reviewer: str
    blind: bool


class Reveal(Record):
    """When a reviewer was first shown a person's `labels`, or other raters' `reviews of` a scorer's reading of them."""

    corpus: str
    participant: str
    reviewer: str
    what: str
    shown: float


class Study(Record):
    """`arms` is the plan, which never changes: each arm's run, or None where it was refused, the reference first.

    `grid` holds each factor's levels, where the study has any. Its cells are then the first arms.
    """

    id: int = 0
    name: str
    corpus_id: int
    created: float
    arms: Document
    changes: Document
    refused: Document
    grid: Document = field(default_factory=dict)


class Run(Record):
    id: int = 0
    kind: Kind = "fit"
    name: str
    corpus_id: int
    test_corpus_id: int | None = None
    about_id: int | None = None
    fingerprint: str | None = None
    status: str = "queued"
    error: str | None = None
    process: int | None = None
    queued: float = 0.0
    seconds: float = 0.0
    transcriber: str | None = None
    scorer: str | None = None
    # The recipe that it was launched from, and what was changed in it. Neither is known for a run of format 1.
    base: str | None = None
    changes: Document = field(default_factory=dict)
    recipe: Document
    target: Document
    # How its people were divided into those who train and those who test.
    division: Document
    excluded: Document
    notices: list[Any] = field(default_factory=list)
    progress: Document | None = None
    steps: list[Any] = field(default_factory=list)
    provenance: Document = field(default_factory=dict)
    people: int | None = None
    # These three are None where the people have no visits.
    visits: int | None = None
    between_people: Document | None = None
    within_people: Document | None = None
    metrics: Document | None = None
    guessing: Document | None = None
    controls: list[Any] = field(default_factory=list)
    measures: Document = field(default_factory=dict)
    findings: Document = field(default_factory=dict)
    # The name of the file, where another tool made the predictions.
    imported_from: str | None = None

    @property
    def scored_corpus_id(self) -> int:
        return self.test_corpus_id or self.corpus_id

    @property
    def is_imported(self) -> bool:
        return self.kind == "import"

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE


class SplitScoring(Record):
    """A look at a corpus's official test split. It is still counted after its run has been deleted."""

    corpus: str
    run_id: int


class MarkerNames(Record):
    """For each of a run's encoders that names its features, what each name means."""

    run_id: int
    names: Document


class Measurement(Record):
    """One person's markers, in the order of their names. None could not be measured."""

    run_id: int
    participant: str
    values: list[Any]


class OfAFold(Record):
    run_id: int
    repeat: int
    fold: int


class FittedFold(OfAFold):
    """It is written together with its predictions. `rules` has its threshold for each class or cut-off."""

    train: list[Any]
    validation: list[Any]
    test: list[Any]
    copies: Document = field(default_factory=dict)
    chosen: Document = field(default_factory=dict)
    curve: list[Any] = field(default_factory=list)
    parameters: int | None = None
    seconds: float = 0.0
    rules: Document = field(default_factory=dict)
    # Whether a model that needs no validation people could train on them.
    inner_validation: bool = True


class Output(OfAFold):
    """`output` and `guess` hold one number, or a score for each of the target's classes.

    `controls` has the same of each control, by its name, once the run has been scored.
    """

    participant: str
    truth: float | None
    output: list[Any]
    guess: list[Any]
    controls: Document = field(default_factory=dict)


class Views(OfAFold):
    """What a fold's model shows of one test participant, or of itself where `participant` is empty."""

    participant: str
    views: list[Any]

"""The table that holds each kind of record, with its keys. Every change here needs a new format."""

from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Any, get_args, get_type_hints

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKeyConstraint, Integer, MetaData, String, Table

from . import records

METADATA = MetaData(naming_convention={"ix": "ix_%(column_0_label)s", "fk": "fk_%(table_name)s_%(column_0_name)s"})
TABLES: dict[type[records.Record], Table] = {}
_TYPES: dict[Any, Any] = {int: Integer, float: Double, str: String, bool: Boolean, records.Kind: String}


def _table(
    name: str, record: type[records.Record], key: str, indexed: str = "", parents: Mapping[str, str] | None = None
) -> Table:
    """Columns are named in one text, with spaces between. A row is deleted with any of its `parents`."""
    columns = []
    for field, annotation in get_type_hints(record).items():
        kinds = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
        roles: dict[str, Any] = {"primary_key": field in key.split(), "index": field in indexed.split()}
        columns.append(
            Column(field, _TYPES.get(kinds[0], JSON(none_as_null=True)), nullable=NoneType in kinds, **roles)
        )
    links = [
        ForeignKeyConstraint(own.split(), theirs.split(), ondelete=None if own == "scorer" else "CASCADE")
        for own, theirs in (parents or {}).items()
    ]
    # A deleted row's number is never given out again, so links and scripts cannot come to mean another run.
    TABLES[record] = Table(name, METADATA, *columns, *links, sqlite_autoincrement=key == "id")
    return TABLES[record]


_CORPUS, _RUN, _SCORER = {"corpus_id": "corpora.id"}, {"run_id": "runs.id"}, {"scorer": "scorers.key"}
_PERSON = {"corpus_id participant": "participants.corpus_id participants.id"}

corpora = _table("corpora", records.StoredCorpus, "id", "name")
withdrawals = _table("withdrawals", records.Withdrawal, "mark")
class_meanings = _table("class_meanings", records.ClassMeaning, "corpus label")
participants = _table("participants", records.StoredParticipant, "corpus_id id", parents=_CORPUS)
transcripts = _table("transcripts", records.Transcript, "corpus_id participant transcriber", parents=_PERSON)
scorers = _table("scorers", records.Scorer, "key")
assessments = _table("assessments", records.StoredAssessment, "corpus_id scorer participant", "", _PERSON | _SCORER)
reviews = _table("reviews", records.Review, "corpus participant scorer reading reviewer", parents=_SCORER)
review_changes = _table("review_changes", records.ReviewChange, "id", "participant", _SCORER)
blindings = _table("blindings", records.Blinding, "corpus reviewer")
reveals = _table("reveals", records.Reveal, "corpus participant reviewer what")
studies = _table("studies", records.Study, "id", parents=_CORPUS)
runs = _table(
    "runs",
    records.Run,
    "id",
    "corpus_id about_id fingerprint status",
    _CORPUS | {"test_corpus_id": "corpora.id", "about_id": "runs.id"},
)
test_scorings = _table("test_scorings", records.SplitScoring, "corpus run_id")
folds = _table("folds", records.FittedFold, "run_id repeat fold", parents=_RUN)
predictions = _table("predictions", records.Output, "run_id repeat participant", "participant", _RUN)
views = _table("views", records.Views, "run_id participant repeat fold", parents=_RUN)
marker_names = _table("marker_names", records.MarkerNames, "run_id", parents=_RUN)
measurements = _table("measurements", records.Measurement, "run_id participant", "participant", _RUN)
TABLES |= {records.Person: participants, records.Score: assessments}

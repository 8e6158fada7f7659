"""One corpus: its labels, its problems and its people."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from ....core import CorpusFormat, Participant, UserError
from ....core.catalogue import corpus_by_id, load_people, load_person
from ....core.catalogue.preview import contents_of
from ....core.data.targets import label_names, show_label
from ....core.data.visits import count_people, person_of
from ....core.lab import Lab
from ....core.lab.launches import prepare_added_value, prepare_study
from ....core.lab.people import may_show_labels, problems_of, roster
from ....core.recipes.settings import parse_assignment
from ....core.recipes.study_design import design_study
from ....core.reporting import preview, wording
from ....core.runs.added_value import USUAL_COVARIATES
from ....core.runs.controls import measure_confounds
from ....storage.records import StoredCorpus
from ... import plots
from .. import forms
from ..importing import imports_of
from ..paging import Paging
from ..rendering import link, render
from ..view import Done, Query, view
from .corpora import typed_path
from .review import blind_choice

_MOST_FIGURES = 9
_SAMPLE_SECONDS = 8


def build(lab: Lab) -> None:
    importing = imports_of(lab)

    def corpus_of(query: Query) -> StoredCorpus:
        return corpus_by_id(lab.workspace, query.get("corpus", ""))

    def show(query: Query) -> str:
        corpus = corpus_of(query)
        people = roster(lab.workspace, corpus)
        items = lab.registry.item_labels()
        names = [name for name in label_names(person.labels for person in people) if name not in items]
        by = "sex" if query.get("by") == "sex" else "split"
        figures = {}
        for name in names[:_MOST_FIGURES]:
            groups = defaultdict(list)
            labelled = [person for person in people if name in person.labels]
            distinct = {(person_of(person.id), person.labels[name]): person for person in labelled}
            # A label that changes for nobody is counted once for each person.
            changes = len(distinct) > count_people(person.id for person in labelled)
            for person in labelled if changes else distinct.values():
                group = person.split if by == "split" else person.labels.get("sex")
                groups[f"no {by}" if group is None else show_label(group)].append(person.labels[name])
            figures[name] = plots.label_distribution(name, dict(sorted(groups.items())), changes)
        problems = defaultdict(list)
        for problem in problems_of(lab.workspace, corpus, ask=True):
            problems[problem["message"]] += filter(None, [problem["participant"]])
        paging = Paging("corpus", query, len(people))
        # A guess is always listed as a problem, so only these people's turns need loading.
        everyone = query.get("roles") == "all"
        flagged = {problem["participant"] for problem in corpus.problems}
        shown = [person.id for person in people[paging.first : paging.stop] if everyone or person.id in flagged]
        contents, kind = (
            contents_of(load_people(lab.workspace, corpus.id)),
            lab.registry.named(CorpusFormat).get(corpus.format, CorpusFormat),
        )
        return render(
            "corpus",
            contents=contents,
            preview=preview,
            citation=kind.citation,
            takes_language="language" in kind.model_fields and corpus.options is not None,
            quick_recipe="tfidf" if contents.has_words else "feature-table" if contents.features else "mel-linear",
            corpus=corpus,
            people=people,
            names=names,
            by=by,
            confounded=query.get("confounded", ""),
            shown=may_show_labels(
                lab.workspace, corpus.name, [person.id for person in people[paging.first : paging.stop]]
            ),
            blind=lab.workspace.reviews.is_blind(corpus.name),
            has_withdrawals=bool(len(lab.workspace.corpora.withdrawn())),
            usual_covariates=USUAL_COVARIATES,
            recipes=sorted(lab.registry.recipes),
            has_audio=any(person.seconds for person in people),
            figures=figures,
            problems=problems,
            casts=list(_casts(corpus, [load_person(lab.workspace, corpus.id, person) for person in shown], everyone)),
            everyone=everyone,
            paging=paging,
            is_lost=not Path(corpus.path).exists(),
            latest=lab.corpus(corpus.name),
        )

    def confounds(query: Query) -> str:
        try:
            target, made = measure_confounds(lab.workspace, corpus_of(query).id, query.get("confounded") or None)
        except UserError as error:
            return render("confounds", found={}, problem=str(error))
        found = {name: own.metrics() for name, own in made.items()}
        metrics = (target.association_metric, target.primary_metric)
        return render("confounds", found=found, target=target, metrics=metrics, problem="")

    def swap(query: Query) -> str:
        corpus = lab.swap_roles(
            corpus_of(query), query["participant"], int(query["recording"]) + 1, query.get("speaker")
        )
        return link("corpus", corpus=corpus.id, **{key: query.get(key) for key in ("by", "from", "roles")})

    def relocate(query: Query) -> None:
        lab.relocate(corpus_of(query), typed_path(query))

    def erase(query: Query) -> Done:
        name = corpus_of(query).name
        return Done(wording.after_erasure(name, lab.delete_corpus(name)), link("corpora"), afresh=True)

    def readmit(query: Query) -> Done:
        lab.readmit(corpus_of(query).name, query["participant"])
        return Done("The next import brings them back.")

    def again(query: Query) -> Done:
        corpus = corpus_of(query)
        return importing.add({"path": corpus.path, "name": corpus.name, "format": ""}, forms.chosen(query, "language"))

    def features(query: Query) -> str:
        file = {"feature-table:model.encoder.file": typed_path(query, "the table of features")}
        return link("launch", corpus=corpus_of(query).name, recipe="feature-table", **file)

    def predictions(query: Query) -> str:
        columns = dict(parse_assignment(part) for part in query["columns"].split(";") if part.strip())
        chosen = (typed_path(query, "the file of predictions"), corpus_of(query), query["name"], query["target"])
        return link("run", run=lab.import_predictions(*chosen, like=query["like"].strip(), columns=columns))

    def added_value(query: Query) -> str:
        if not (ticked := [key.removeprefix("covariate:") for key in query if key.startswith("covariate:")]):
            raise UserError("Tick at least one covariate.")
        changes, recipe = forms.chosen(query, "target"), query.get("recipe")
        launch = prepare_added_value(lab.workspace, corpus_of(query).name, ticked, changes, recipe=recipe)
        return link("compare", study=launch.start().study)

    def compare_tasks(query: Query) -> str:
        corpus = corpus_of(query)
        study = design_study(
            lab.registry,
            query["recipe"],
            swept=[("tasks", task) for task in contents_of(load_people(lab.workspace, corpus.id)).tasks],
        )
        launch = prepare_study(
            lab.workspace, study, corpus.name, forms.chosen(query, "target"), "Which task tells most?"
        )
        return link("compare", study=launch.start().study)

    view(
        show,
        blind_choice(lab)
        | {
            "adds": added_value,
            "tasks": compare_tasks,
            "features": features,
            "predictions": predictions,
            "readmit": readmit,
            "again": again,
            "swap": swap,
            "relocate": relocate,
            "erase": erase,
        },
        later=confounds,
    )


def _casts(corpus: StoredCorpus, people: Sequence[Participant], everyone: bool) -> Iterator[dict[str, Any]]:
    """Each recording's speakers, with the longest turn of each. Those whose roles were given are for `everyone`."""
    for person in people:
        for at, recording in enumerate(person.recordings):
            if recording.roles == "given" and not everyone:
                continue
            sound = "/media/sound?" + urlencode({"corpus": corpus.id, "participant": person.id, "recording": at})
            speakers = []
            for name, turns in recording.cast().items():
                turn = max(turns, key=lambda turn: ((turn.end or 0) - (turn.start or 0), len(turn.text)))
                span = None
                if recording.audio and turn.start is not None and turn.end is not None:
                    span = (turn.start, min(turn.end, turn.start + _SAMPLE_SECONDS))
                speakers.append(
                    {"name": recording.speakers and name, "role": turn.role, "span": span, "text": turn.text}
                )
            yield {"person": person, "recording": at, "roles": recording.roles, "sound": sound, "speakers": speakers}

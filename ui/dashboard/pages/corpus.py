"""One corpus: its labels, its problems and its people."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from ....core import CorpusFormat, Participant, UserError
from ....core.catalogue import load_people
from ....core.catalogue.preview import contents_of
from ....core.data.targets import STANDARD_CLASSES, label_names
from ....core.lab import Lab
from ....core.lab.launches import prepare_added_value, prepare_study
from ....core.lab.people import problems_of, roster, under_shown_names
from ....core.recipes.study_design import design_study
from ....core.reporting import wording
from ....core.runs.added_value import USUAL_COVARIATES
from ....core.runs.controls import measure_confounds
from ....storage.records import StoredCorpus
from .. import forms, plots
from ..paging import Paging
from ..rendering import link, render
from ..view import Done, Query, corpus_in, labels_hidden, view
from .corpora import start_import

_MOST_FIGURES = 9
_SAMPLE_SECONDS = 8


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        corpus = corpus_in(lab, query)
        people, items = roster(lab.workspace, corpus), lab.registry.item_labels()
        names = [name for name in label_names(person.labels for person in people) if name not in items]
        # Only so many labels are plotted, so those that are or may be a target come first.
        runs = lab.workspace.runs.newest(_MOST_FIGURES, corpus_id=corpus.id)
        targets = [query.get("confounded"), *lab.registry.instruments, *STANDARD_CLASSES]
        targets += [run.target["name"] for run in runs]
        plotted = [name for name in dict.fromkeys([*targets, *names]) if name in names][:_MOST_FIGURES]
        by = "sex" if query.get("by") == "sex" else "split"
        problems = defaultdict(list)
        for problem in problems_of(lab.workspace, corpus, ask=True):
            problems[problem["message"]] += filter(None, [problem["participant"]])
        paging = Paging("corpus", query, under_shown_names(lab.workspace, corpus.name, people))
        listed, everyone = [person.id for person in paging.rows], query.get("roles") == "all"
        # A guess is always listed as a problem.
        flagged = {problem["participant"] for problem in corpus.problems}
        participants = load_people(lab.workspace, corpus.id)
        wanted = [person for person in participants if everyone or person.id in flagged]
        by_name = {person.id: person for person in under_shown_names(lab.workspace, corpus.name, wanted)}
        heard = [by_name[name] for name in listed if name in by_name]
        contents = contents_of(participants)
        kind = lab.registry.named(CorpusFormat).get(corpus.format, CorpusFormat)
        return render(
            "corpus",
            contents=contents,
            citation=kind.citation,
            takes_language="language" in kind.model_fields and corpus.options is not None,
            quick_recipe="tfidf" if contents.has_words else "feature-table" if contents.features else "mel-linear",
            corpus=corpus,
            people=people,
            names=names,
            by=by,
            confounded=query.get("confounded", ""),
            hidden=labels_hidden(lab, corpus, listed),
            has_withdrawals=bool(lab.workspace.corpora.withdrawn()),
            usual_covariates=USUAL_COVARIATES,
            recipes=sorted(lab.registry.recipes),
            has_audio=any(person.seconds for person in people),
            figures={name: plots.label_distribution(name, people, by) for name in plotted},
            problems=problems,
            casts=list(_casts(corpus, heard, everyone)),
            everyone=everyone,
            paging=paging,
            is_lost=not Path(corpus.path).exists(),
            latest=lab.corpus(corpus.name),
        )

    def confounds(query: Query) -> str:
        try:
            target, made = measure_confounds(lab.workspace, corpus_in(lab, query).id, query.get("confounded") or None)
        except UserError as error:
            return render("confounds", found={}, problem=str(error))
        found = {name: own.metrics() for name, own in made.items()}
        metrics = (target.association_metric, target.primary_metric)
        return render("confounds", found=found, target=target, metrics=metrics, problem="")

    def swap(query: Query) -> str:
        recording = int(query["recording"]) + 1
        corpus = lab.swap_roles(corpus_in(lab, query), query["participant"], recording, query.get("speaker"))
        return link("corpus", corpus=corpus.id, **{key: query.get(key) for key in ("by", "from", "roles")})

    def relocate(query: Query) -> None:
        lab.relocate(corpus_in(lab, query), forms.typed_path(query))

    def erase(query: Query) -> Done:
        name = corpus_in(lab, query).name
        return Done(wording.after_erasure(name, lab.delete_corpus(name)), link("corpora"), afresh=True)

    def readmit(query: Query) -> Done:
        lab.readmit(corpus_in(lab, query).name, query["participant"])
        return Done("The next import brings them back.")

    def again(query: Query) -> Done:
        corpus, options = corpus_in(lab, query), forms.chosen(query, "language")
        return start_import(lab, {"path": corpus.path, "name": corpus.name, "format": ""}, options)

    def features(query: Query) -> str:
        file = {"feature-table:model.encoder.file": forms.typed_path(query, "the table of features")}
        return link("launch", corpus=corpus_in(lab, query).name, recipe="feature-table", **file)

    def predictions(query: Query) -> str:
        file, columns = forms.typed_path(query, "the file of predictions"), forms.parsed(query["columns"], ";")
        chosen = (file, corpus_in(lab, query), query["name"], query["target"])
        return link("run", run=lab.import_predictions(*chosen, like=query["like"].strip(), columns=columns))

    def added_value(query: Query) -> str:
        if not (ticked := forms.ticked(query, "covariate:")):
            raise UserError("Tick at least one covariate.")
        changes, recipe = forms.chosen(query, "target"), query.get("recipe")
        launch = prepare_added_value(lab.workspace, corpus_in(lab, query).name, ticked, changes, recipe=recipe)
        return link("compare", study=launch.start().study)

    def compare_tasks(query: Query) -> str:
        corpus, changes = corpus_in(lab, query), forms.chosen(query, "target")
        tasks = contents_of(load_people(lab.workspace, corpus.id)).tasks
        study = design_study(lab.registry, query["recipe"], swept=[("tasks", task) for task in tasks])
        launch = prepare_study(lab.workspace, study, corpus.name, changes, "Which task tells most?")
        return link("compare", study=launch.start().study)

    actions = (swap, relocate, erase, readmit, again, features, predictions, added_value, compare_tasks)
    view(lab, show, *actions, later=confounds)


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

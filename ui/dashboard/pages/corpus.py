"""One corpus: its labels, its problems and its people."""

from collections import defaultdict

from ....core import phq8
from ....core.catalogue import corpus_by_id
from ....core.targets import label_names
from ....core.workspace import Workspace
from ... import plots
from ..paging import Paging
from ..rendering import render
from ..view import Query, view


def build(workspace: Workspace) -> None:
    def show(query: Query) -> str:
        corpus = corpus_by_id(workspace, query.get("corpus", ""))
        people = workspace.corpora.participants(corpus.id, with_recordings=False)
        items = {item.label for item in phq8.ITEMS}
        names = [name for name in label_names(person.labels for person in people) if name not in items]
        figures = {}
        for name in names[:9]:
            groups = defaultdict(list)
            for person in people:
                if name in person.labels:
                    groups[person.split or "no split"].append(person.labels[name])
            figures[name] = plots.label_distribution(name, groups)
        paging = Paging("corpus", query, len(people))
        return render("corpus", corpus=corpus, people=people, names=names, figures=figures, paging=paging)

    view(show)

"""Looking at a corpus and importing it, behind the page, since a large one takes minutes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from ...core import UserError
from ...core.catalogue import import_corpus, name_for
from ...core.catalogue.changes import Changes, RemovalError
from ...core.catalogue.downloading import fetch
from ...core.catalogue.preview import Look
from ...core.lab import Lab
from ...core.reporting.preview import change_lines
from ...storage.records import StoredCorpus
from .errand import Errand, Report
from .rendering import link
from .view import Done

# What ends within this time is shown at once. Anything longer shows its progress.
_SECONDS_TO_IMPORT, _SECONDS_TO_LOOK = 8, 2


@dataclass(frozen=True)
class Imported:
    corpus: StoredCorpus
    changes: list[str]


def removal_of(name: str, changes: Changes) -> str:
    """What a button agrees to, so that it never agrees to more than was shown beside it."""
    return "; ".join([name, *changes.removed])


class Imports:
    """`form` holds the `path`, `name` and `format` of the latest attempt, and whatever else was entered for it."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.errand: Errand[Look | Imported] = Errand(lab)
        self.form: Mapping[str, str] = {}
        self.is_import = False

    def look(self, form: Mapping[str, str], options: Mapping[str, Any]) -> None:
        attempt = self.errand.start(partial(self._look, form, options))
        self.form, self.is_import = form, False
        attempt.ended.wait(_SECONDS_TO_LOOK)

    def add(self, form: Mapping[str, str], options: Mapping[str, Any], agreed: str = "") -> Done:
        """A refusal comes with a look, in which to correct its cause, or to agree to a removal.

        Without a path, the name is that of an open corpus, which is downloaded first.
        """
        path, name = form["path"], form["name"].strip() or name_for(self._lab.workspace, form["path"])
        said: list[str] = []

        def approve(changes: Changes) -> bool:
            said.extend(change_lines(changes))
            return not changes.removed or removal_of(name, changes) == agreed

        def work(report: Report) -> Look | Imported:
            self.form = form
            self.form = own = {**form, "path": path or str(fetch(self._lab.registry, name, report=report))}
            try:
                return Imported(
                    import_corpus(self._lab.workspace, own["path"], name, form["format"], options, report, approve),
                    said,
                )
            except RemovalError as error:
                return replace(self._look(own, options, report), changes=error.changes)
            except UserError as error:
                return replace(self._look(own, options, report), refusal=str(error))

        attempt = self.errand.start(work, outlasts_deletions=True)
        self.is_import = True
        attempt.ended.wait(_SECONDS_TO_IMPORT)
        if not isinstance(attempt.result, Imported):
            return Done(go=link("corpora"))
        self.errand.drop()
        return Done(" ".join(said), link("corpus", corpus=attempt.result.corpus.id))

    def _look(self, form: Mapping[str, str], options: Mapping[str, Any], report: Report) -> Look:
        return self._lab.preview(form["path"], form["name"], form["format"], options, report)


@cache
def imports_of(lab: Lab) -> Imports:
    return Imports(lab)

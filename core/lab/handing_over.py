"""Handing a study to someone else, and rerunning theirs."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ..experiment.given_folds import fold_rows
from ..runs.erasure import minding_deletions
from ..runs.replanning import folds_of
from ..support.errors import UserError
from ..support.saving import save
from ..support.spreadsheets import to_csv
from ..workspace.results import finished_run
from .launching import Changes
from .results import Results
from .runs import RunNumber

# Only these methods import the room, so that no other command waits for it.
if TYPE_CHECKING:
    from ..handover.manifest import Bundle
    from ..handover.reproducing import Reproduction


class HandingOver(Results):
    def export_folds(self, run: RunNumber, file: Path | str) -> None:
        """Writes who was on which side, as a CSV file that a recipe's `folds_file` takes."""
        save(Path(file), to_csv(fold_rows(folds_of(self.workspace, finished_run(self._current, run)))))

    def export_bundle(
        self, file: Path | str, *, study: int | str | None = None, run: RunNumber | None = None
    ) -> "Bundle":
        """Writes all that it takes to rerun a study, or one run, apart from the corpus."""
        from ..handover.archive import to_bytes
        from ..handover.packing import pack

        if bool(study) == bool(run):
            raise UserError("A bundle is of one study or one run; name one of the two.")
        # A plugin's file may have been edited since it was loaded, and it is the file that is handed on.
        self.workspace.rescan_plugins()
        bundle = pack(self.workspace, self.comparison([run] if run else [], study=study), study)
        save(Path(file), to_bytes(bundle))
        return bundle

    def open_bundle(self, file: Path | str) -> "Bundle":
        """Reads it, and runs nothing of it."""
        from ..handover.archive import read_bundle

        return read_bundle(Path(file).expanduser())

    def reproduce(
        self,
        bundle: "Bundle | Path | str",
        corpus: str,
        test_corpus: str | None = None,
        *,
        trust_plugins: bool = False,
        use_cache: bool = False,
        local: Mapping[str, Path | str] | None = None,
        changes: Changes = None,
        force: bool = False,
        report: Callable[[str], None] = lambda _: None,
    ) -> "Reproduction":
        """Computes every arm again. `report` hears of the phase twice a second, and stops it all by raising."""
        from ..handover.reproducing import reproduce
        from ..handover.rerunning import Request

        bundle = self.open_bundle(bundle) if isinstance(bundle, Path | str) else bundle
        paths = {name: Path(path) for name, path in (local or {}).items()}
        request = Request(use_cache, force, paths, changes or {}, report)
        corpora = [corpus, *filter(None, [test_corpus])]
        with minding_deletions(self.workspace, [self.corpus(name).id for name in corpora]):
            return reproduce(self.workspace, bundle, corpora, request, trust_plugins=trust_plugins)

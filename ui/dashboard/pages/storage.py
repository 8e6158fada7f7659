"""What the workspace takes up on disk, where it may send transcripts, and deleting a participant by their ID."""

from ....core import UserError
from ....core.lab import Lab
from ....core.reporting import wording
from ....core.runs.erasure import holdings_of
from ....core.workspace.consent import confirmed_hosts
from ..rendering import render
from ..view import Done, Query, view


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        corpora, whom = {str(corpus.id): corpus for corpus in lab.corpora()}, query.get("person", "").strip()
        corpus = corpora.get(query.get("corpus", "")) or next(iter(corpora.values()), None)
        try:
            holdings, refusal = holdings_of(lab.workspace, corpus.name, whom) if corpus and whom else None, ""
        except UserError as error:
            holdings, refusal = None, str(error)
        return render(
            "storage",
            folder=lab.folder,
            sizes=lab.workspace.sizes(),
            hosts=sorted(confirmed_hosts(lab.workspace)),
            corpora={one.id: one.name for one in corpora.values()},
            corpus=corpus,
            whom=whom,
            holdings=holdings,
            refusal=refusal,
        )

    def prune(query: Query) -> Done:
        return Done(f"Freed {wording.size(lab.prune_cache(everything='everything' in query))}.")

    view(lab, show, prune, revoke=lambda query: lab.allow_host(query["host"], allowed=False))

"""Brings an open corpus's files from its makers, or finds them on disk."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ..recipes.registry import Registry
from ..stages.kinds import CorpusFormat, OpenCorpus
from ..support.errors import UserError, shortlist, unknown
from .readers import existing

_SECONDS_OF_SILENCE = 30


def open_corpora(registry: Registry) -> dict[str, type[OpenCorpus]]:
    return {name: kind for name, kind in registry.named(CorpusFormat).items() if issubclass(kind, OpenCorpus)}


def open_corpus(registry: Registry, name: str) -> type[OpenCorpus]:
    if name not in (known := open_corpora(registry)):
        raise unknown("open corpus", name, known)
    return known[name]


def fetch(
    registry: Registry, name: str, folder: Path | str | None = None, report: Callable[[str], None] = lambda _: None
) -> Path:
    """Where an open corpus's files lie: in `folder`, or else where they have been downloaded to."""
    corpus = open_corpus(registry, name)
    return on_disk(corpus, folder) if folder else download(corpus, report)


def download(corpus: type[OpenCorpus], report: Callable[[str], None]) -> Path:
    """Into the user's cache folder, which all workspaces share. Only a whole file is kept."""
    import pooch
    from requests import HTTPError, RequestException

    pooch.get_logger().setLevel("WARNING")
    folder, files = user_cache_path("ablatory", appauthor=False) / "corpora" / corpus.name, corpus.files()
    store = pooch.create(folder, corpus.address, registry=dict(files))
    downloader: Any = pooch.HTTPDownloader(timeout=_SECONDS_OF_SILENCE, chunk_size=1 << 16)
    for done, name in enumerate(files):
        report(f"Downloading {corpus.name}, {done} of {len(files)}")
        try:
            store.fetch(name, downloader=downloader)
        except (RequestException, ValueError) as error:
            causes = {ValueError: "it is not the file that was published", HTTPError: "the server does not give it"}
            cause = causes.get(type(error), "the connection failed")
            raise UserError(
                f"{name} could not be downloaded from {corpus.address} ({cause}); try again, which keeps the files "
                "that arrived, or import a folder that holds them."
            ) from error
    return folder


def on_disk(corpus: type[OpenCorpus], folder: Path | str) -> Path:
    """The folder that is laid out as its makers': the one that is named, or the corpus's own within it."""
    folder = existing(folder)
    folder = folder / corpus.name if (folder / corpus.name).is_dir() and not corpus().recognises(folder) else folder
    if absent := [name for name in corpus.files() if not (folder / name).is_file()]:
        raise UserError(f"{folder} lacks {shortlist(absent, 3)}; name the folder that holds {corpus.name}'s files.")
    return folder

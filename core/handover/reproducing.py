"""Reruns a bundle on a corpus, and says which figures match and what differs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from ..analysis.comparison import Entry, compare_study
from ..catalogue import find_corpus, load_people
from ..data.corpus import Participant
from ..experiment.provenance import version_of
from ..recipes.registry import Registry
from ..statistics.metrics import TITLES
from ..support.errors import UserError, shortlist, unknown
from ..workspace import Workspace
from ..workspace.scratch import scratch_folder
from .checksums import digest_of
from .figures import AGAINST_THE_REFERENCE, agree, effects_of, figures_of, predictions_checksum
from .manifest import Bundle, Figure, MadeWith, Manifest, visible
from .matching import match
from .rerunning import Request, rerun_in

GRID = "the grid"
Kind = Literal["data", "plugin", "model revision", "local file", "setting", "package version", "device", "figures"]


class UntrustedPluginsError(UserError):
    def __init__(self, bundle: Bundle) -> None:
        super().__init__(
            f"This bundle holds plugins ({shortlist(bundle.plugins)}), which would run as you and could read or send "
            "anything; read them, and if you trust them, say so.",
            typed="--trust-plugins",
        )


@dataclass(frozen=True)
class Discrepancy:
    kind: Kind
    message: str


@dataclass(frozen=True)
class Checked:
    """`reproduced` is None where the rerun gave no such figure. A factor's effect has `GRID` for its arm."""

    arm: str
    figure: str
    bundled: Figure
    reproduced: Figure | None
    matches: bool

    @property
    def is_main(self) -> bool:
        """An arm's own metrics and verdict, and not its controls'."""
        return self.arm == GRID or self.figure in TITLES or self.figure.endswith(AGAINST_THE_REFERENCE)


@dataclass(frozen=True)
class Reproduction:
    """`steps` are each arm's label-blind ones, with how many recordings were computed and how many were cached."""

    study: str
    corpora: list[str]
    figures: list[Checked]
    differences: list[Discrepancy]
    notices: list[str]
    cache_used: bool
    steps: dict[str, list[Any]]
    synthetic: bool

    @property
    def matches(self) -> bool:
        """The same data gave the same figures. Other software may have done so."""
        return not any(difference.kind in ("data", "figures") for difference in self.differences)

    def to_document(self) -> dict[str, Any]:
        return {"matches": self.matches, **asdict(self)}


def reproduce(
    workspace: Workspace, bundle: Bundle, corpora: Sequence[str], request: Request, *, trust_plugins: bool
) -> Reproduction:
    """Nothing of it is left in the workspace, but for what `request.use_cache` adds to the cache."""
    manifest = bundle.manifest
    if bundle.plugins and not trust_plugins:
        raise UntrustedPluginsError(bundle)
    if len(corpora) != len(manifest.labels):
        if bundle.needs_test_corpus:
            raise UserError("This study was tested on a second corpus; name it.", typed="--test-corpus NAME")
        raise UserError("This study was not tested on a second corpus; name only the one.")
    request = replace(request, local=_found(manifest, request.local))
    found = match(manifest, [(name, load_people(workspace, find_corpus(workspace, name).id)) for name in corpora])
    entries, effects, failures = {}, {}, dict.fromkeys(manifest.arms, "Most of the study's people were not found.")
    if 2 * len(found.people) >= len(manifest.people):
        with scratch_folder(workspace) as folder, closing((scratch := Workspace(folder)).database):
            entries, effects, failures = _results(scratch, workspace, bundle, found.people, request)
    differences = [Discrepancy("data", message) for message in found.differences]
    differences += _missing_plugins(bundle, workspace.registry)
    for name, entry in entries.items():
        differences += _software(manifest.arms[name].made_with, MadeWith.model_validate(entry.run.provenance))
    differences += [
        Discrepancy("local file", f"{path} is not the author's {name}.")
        for name, path in request.local.items()
        if manifest.local[name] not in ("", digest_of(path))
    ]
    differences += [Discrepancy("setting", f"{key} was set to {value}.") for key, value in request.changes.items()]
    figures, notices = [], found.notices
    for name, arm in manifest.arms.items():
        figures += (checked := _checked(name, arm.figures, figures_of(entries[name]) if name in entries else {}))
        if name not in entries:
            differences.append(Discrepancy("figures", f"{name} could not be run. {failures[name]}"))
        elif unlike := _unlike(checked):
            differences += unlike
            if predictions_checksum(entries[name]) == arm.predictions:
                notices.append(f"The predictions of {name} are the same, so only how they are scored has changed.")
        elif predictions_checksum(entries[name]) != arm.predictions:
            notices.append(f"The predictions of {name} are not the same to six decimals, though its figures are.")
    figures += (checked := _checked(GRID, manifest.effects, effects))
    differences += _unlike(checked)
    if {difference.kind for difference in differences} == {"figures"} and len(entries) == len(manifest.arms):
        notices.append(
            "The data, plugins, models and packages are the same. Another processor or number of threads, a server's "
            "replies, or a plugin that draws unseeded numbers can each change a figure, and so can editing the bundle."
        )
    return Reproduction(
        visible(manifest.study),
        list(corpora),
        figures,
        [replace(difference, message=visible(difference.message)) for difference in dict.fromkeys(differences)],
        [*map(visible, notices)],
        request.use_cache,
        {name: entry.run.steps for name, entry in entries.items()},
        manifest.synthetic,
    )


def _checked(arm: str, bundled: Mapping[str, Figure], now: Mapping[str, Figure]) -> list[Checked]:
    return [
        Checked(visible(arm), visible(key), own, now.get(key), agree(own, now.get(key))) for key, own in bundled.items()
    ]


def _unlike(checked: Sequence[Checked]) -> list[Discrepancy]:
    if not (unlike := [one.figure for one in checked if not one.matches]):
        return []
    message = f"{len(unlike)} of the {len(checked)} figures of {checked[0].arm} differ: {shortlist(unlike, 5)}."
    return [Discrepancy("figures", message)]


def _found(manifest: Manifest, given: Mapping[str, Path]) -> dict[str, Path]:
    if strangers := given.keys() - manifest.local.keys():
        raise unknown("local file", min(strangers), manifest.local)
    for name in manifest.local:
        if name not in given or not given[name].expanduser().exists():
            raise UserError(
                f"This study read {name} on its author's machine, and a bundle holds no such file; ask for it, and "
                "say where it is.",
                typed=f"--local {name}=PATH",
            )
    return {name: path.expanduser().resolve() for name, path in given.items()}


def _results(
    scratch: Workspace, home: Workspace, bundle: Bundle, people: Mapping[int, Participant], request: Request
) -> tuple[dict[str, Entry], dict[str, Figure], dict[str, str]]:
    """The arms that finished, the grid's effects, and why the others did not."""
    outcome = rerun_in(scratch, home, bundle, people, request)
    study = outcome["study"] and scratch.runs.study(outcome["study"])
    runs = scratch.runs.arms(study) if study else {}
    failures = outcome["refused"] | {name: run.error for name, run in runs.items() if run.status != "finished"}
    if not study:
        return {}, {}, failures
    compared = compare_study(scratch, study.id)
    return {one.name: one for one in compared.entries if one.name not in failures}, effects_of(compared), failures


def _missing_plugins(bundle: Bundle, registry: Registry) -> Iterator[Discrepancy]:
    installed = {" ".join(key) for key in registry.origins}
    for arm in bundle.manifest.arms.values():
        for stage, record in arm.made_with.plugins.items():
            origin, is_stage, _ = record.partition(", stage version ")
            if is_stage and stage not in installed and origin not in bundle.plugins:
                yield Discrepancy("plugin", f"The {stage} is not installed; it came from {origin}.")


def _software(before: MadeWith, now: MadeWith) -> Iterator[Discrepancy]:
    for stage, record in before.plugins.items():
        own = now.plugins.get(stage, record)
        # Ablatory's own release is among the packages.
        if version_of(own) != version_of(record) or (own != record and not record.startswith("ablatory ")):
            yield Discrepancy("plugin", f"The {stage} was {record}, and is {own} here.")
    for name, revision in before.models.items():
        if (own := now.models.get(name, revision)) != revision:
            yield Discrepancy("model revision", f"{name} was at revision {revision}, and only {own} could be had.")
    versions = now.packages | {"Python": now.python}
    for name, version in (before.packages | {"Python": before.python}).items():
        if (own := versions.get(name, version)) != version:
            yield Discrepancy("package version", f"{name} was {version}, and is {own} here.")
    if before.device != now.device:
        yield Discrepancy("device", f"The study ran on {before.device}, and here on {now.device}.")

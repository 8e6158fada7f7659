"""Versions, seeds and settings: what someone would need to run it again."""

from collections import defaultdict

from ...analysis.comparison import Comparison, Entry
from ...experiment.provenance import packages_that_mattered
from ...workspace.account import account_of
from .. import wording
from ..privacy import shareable
from ..tables import Table
from .document import Document


def add_record(document: Document, comparison: Comparison) -> None:
    if not (ours := [entry for entry in comparison.scored if not entry.run.is_imported]):
        return
    document.heading("Versions, seeds and settings", 2)
    seeds = [["Run", "Number", "Seed", "Protocol", "Device"]]
    versions: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in ours:
        run, made = entry.run, entry.run.provenance
        protocol = wording.protocol(run)
        seeds.append([entry.name, str(run.id), str(run.recipe["seed"]), protocol, made["device"]])
        parts = {"Python": made["python"], "System": made["platform"]}
        for part, version in (parts | packages_that_mattered(made) | entry.plugins() | made["models"]).items():
            versions[shareable(part)][", ".join(map(shareable, version.split(", ")))].append(str(run.id))
    document.table(Table("Runs and seeds", seeds, "The seed decides the folds and the initial weights."), "software")
    rows = [
        [part, version, "all" if len(runs) == len(ours) else ", ".join(dict.fromkeys(runs))]
        for part, own in versions.items()
        for version, runs in own.items()
    ]
    note = "The packages were installed, and a run need not have used each."
    document.table(Table("Versions", [["Part", "Version", "Runs"], *rows], note), "software")
    _add_settings(document, comparison, ours[0])


def _add_settings(document: Document, comparison: Comparison, first: Entry) -> None:
    account, groups = account_of(first.run), defaultdict(dict)
    is_used = {"train": account.is_network or not account.is_stored, "transcriber": first.run.transcriber}
    for key, value in first.settings().items():
        part = key.partition(".")[0]
        if value not in (None, []) and is_used.get(part, True):
            groups[part if isinstance(first.run.recipe[part], dict) else "run"][key] = value
    rows = [[group, wording.settings(shareable(own))] for group, own in groups.items()]
    note = "What was off or unused is left out. So are prompts, IDs and folders, which could quote or name someone."
    document.table(Table(f"The settings of “{first.name}”", [["Part", "Settings"], *rows], note), "settings")
    differing = wording.differing(comparison, shareable)
    note = "The first run's value of each setting on which the runs disagree, and each other run's where it differs."
    document.table(Table("What differs", [["Run", "Settings"], *map(list, differing.items())], note), "settings")

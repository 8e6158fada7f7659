"""Start a study, built in or of your own design, and find earlier ones."""

from contextlib import suppress
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from ....core import UserError
from ....core.analysis.comparison import find_study
from ....core.catalogue import corpus_by_id
from ....core.lab import Lab
from ....core.lab.launches import prepare_study
from ....core.recipes.settings import parse_value
from ....core.recipes.study import Study, load_study
from ....core.recipes.study_design import design_behind, design_study, study_choices
from ....core.runs.launching import Launch
from ....core.support.yaml_text import to_yaml
from .. import forms
from ..rendering import link, render
from ..view import Query, view

_OWN, _FIRST_RECIPE = "my own design", "ciedep-net-laptop"
_DRAFT = {"study": "ciedep-stages", "recipe": "", "removed": "", "name": "", "changes": ""}
_SWEEPS = (1, 2, 3)
_LISTED = 30


def _changes_of(query: Query) -> dict[str, Any]:
    return forms.chosen(query, "recipe", "target") | forms.parsed(query["changes"])


def filled_in(lab: Lab, study: str) -> str:
    """The address of this page with an earlier study's choices. It names every field, so that no draft joins in."""
    runs = lab.workspace.runs.arms(earlier := find_study(lab.workspace, study))
    origins = {arm: (run.base, run.changes) for arm, run in runs.items() if run.base}
    arms = {arm: origins.get(arm) for arm in earlier.arms}
    if not (design := design_behind(lab.registry, arms, earlier.grid, earlier.changes)):
        raise UserError(
            f"The arms of {earlier.name} are not those of a built-in study, and their names do not say all that "
            "they change; launch it again from its file, or from where you first launched it."
        )
    keys = [*dict.fromkeys(key for key, _ in design.swept)]
    if len(keys) > len(_SWEEPS):
        raise UserError(f"{earlier.name} sweeps more settings than this page can; launch it again from its file.")
    changes = dict(earlier.changes)
    fields = {
        "study": design.study or _OWN,
        "recipe": design.recipe,
        "corpus": corpus_by_id(lab.workspace, earlier.corpus_id).name,
        "target": changes.pop("target", None) or "",
        "name": earlier.name,
        "removed": ",".join(design.removed),
        "layout": "grid" * design.grid,
        "changes": "\n".join(forms.assignments(changes)),
    }
    for number, key in zip_longest(_SWEEPS, keys, fillvalue=""):
        values = ", ".join(value for own, value in design.swept if own == key)
        fields |= {f"sweep{number}": key, f"values{number}": values}
    return f"#studies?{urlencode(fields)}"


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        usual, choices = _FIRST_RECIPE, None
        with suppress(UserError):  # The preview gives the cause.
            if query["study"] == _OWN:
                # The recipe's own choices stand while a change is half typed.
                choices = study_choices(lab.registry, query["recipe"] or usual)
                choices = study_choices(lab.registry, query["recipe"] or usual, _changes_of(query))
            else:
                usual = load_study(lab.registry, query["study"]).recipe
        offered = {"studies": [*sorted(lab.registry.studies), _OWN], "usual": usual, **forms.choices(lab, query)}
        earlier = {"earlier": lab.studies(_LISTED), "corpus_names": lab.workspace.corpora.names()}
        return render("studies", query=query, design=choices, sweeps=_SWEEPS, **offered, **earlier)

    def designed(query: Query) -> Study:
        if query["study"] != _OWN:
            return load_study(lab.registry, query["study"])
        lists = [(query.get(f"sweep{number}"), query.get(f"values{number}", "").split(",")) for number in _SWEEPS]
        swept = [(key, parse_value(one.strip())) for key, own in lists for one in own if key and one.strip()]
        recipe, removed = query["recipe"] or _FIRST_RECIPE, query["removed"].split(",")
        is_grid = query.get("layout") == "grid"
        return design_study(lab.registry, recipe, removed, swept, _changes_of(query), grid=is_grid)

    def prepared(query: Query, study: Study) -> Launch:
        name = query["name"].strip() or ("" if query["study"] == _OWN else query["study"])
        return prepare_study(lab.workspace, study, forms.corpus_of(lab, query), _changes_of(query), name)

    def preview(query: Query) -> str:
        launch = prepared(query, study := designed(query))
        file = "study.yaml" if query["study"] == _OWN else query["study"]
        command = forms.as_command(["study", file, "--corpus", launch.corpus.name], _changes_of(query))
        yaml = to_yaml(study.with_changes(_changes_of(query)).model_dump(mode="json", exclude_defaults=True))
        return render("preflight", launch=launch, about=study.description, changed=[], command=command, yaml=yaml)

    def start(query: Query) -> str:
        return link("compare", study=prepared(query, designed(query)).start(force="force" in query).study)

    view(lab, show, launch=start, draft=_DRAFT, later=preview)

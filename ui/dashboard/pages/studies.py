"""Start a study, built in or of your own design, and find earlier ones."""

from contextlib import suppress
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from ....core import UserError
from ....core.lab import Lab, Launch
from ....core.recipes.settings import parse_assignment, parse_value
from ....core.recipes.study import Study
from ....core.support.yaml_text import to_yaml
from .. import forms
from ..rendering import link, render
from ..view import Query, view

_OWN = "my own design"
_DRAFT = {"study": "ciedep-stages", "recipe": "", "removed": "", "name": "", "changes": ""}
_SWEEPS = (1, 2, 3)
_LISTED = 30


def _changes_of(query: Query) -> dict[str, Any]:
    lines = filter(str.strip, query["changes"].splitlines())
    return forms.chosen(query, "recipe", "target") | dict(map(parse_assignment, lines))


def filled_in(lab: Lab, study: str) -> str:
    """The address of this page with an earlier study's choices. It names every field, so that no draft joins in."""
    earlier, design = lab.design_behind(study)
    keys = [*dict.fromkeys(key for key, _ in design.swept)]
    if len(keys) > len(_SWEEPS):
        raise UserError(f"{earlier.name} sweeps more settings than this page can; launch it again from its file.")
    changes = dict(earlier.changes)
    fields = {
        "study": design.study or _OWN,
        "recipe": design.recipe,
        "corpus": lab.corpus_numbered(earlier.corpus_id).name,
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
        usual, choices = forms.FIRST_RECIPE, None
        with suppress(UserError):  # The preview gives the cause.
            if query["study"] == _OWN:
                # The recipe's own choices stand while a change is half typed.
                choices = lab.study_choices(query["recipe"] or usual)
                choices = lab.study_choices(query["recipe"] or usual, _changes_of(query))
            else:
                usual = lab.load_study(query["study"]).recipe
        offered = {"studies": [*sorted(lab.registry.studies), _OWN], "usual": usual, **forms.choices(lab, query)}
        earlier = {"earlier": lab.studies(_LISTED), "corpus_names": lab.corpus_names()}
        return render("studies", query=query, design=choices, sweeps=_SWEEPS, **offered, **earlier)

    def designed(query: Query) -> Study:
        if query["study"] != _OWN:
            return lab.load_study(query["study"])
        lists = [(query.get(f"sweep{number}"), query.get(f"values{number}", "").split(",")) for number in _SWEEPS]
        swept = [(key, parse_value(one.strip())) for key, own in lists for one in own if key and one.strip()]
        recipe, removed = query["recipe"] or forms.FIRST_RECIPE, query["removed"].split(",")
        return lab.design_study(recipe, removed, swept, _changes_of(query), grid=query.get("layout") == "grid")

    def prepared(query: Query, study: Study) -> Launch:
        name = query["name"].strip() or ("" if query["study"] == _OWN else query["study"])
        return lab.prepare_study(study, forms.corpus_of(lab, query), _changes_of(query), name)

    def preview(query: Query) -> str:
        launch = prepared(query, study := designed(query))
        file = "study.yaml" if query["study"] == _OWN else query["study"]
        command = forms.as_command(["study", file, "--corpus", launch.corpus.name], _changes_of(query))
        yaml = to_yaml(study.with_changes(_changes_of(query)).model_dump(mode="json", exclude_defaults=True))
        return render("preflight", launch=launch, about=study.description, changed=[], command=command, yaml=yaml)

    def start(query: Query) -> str:
        return link("compare", study=prepared(query, designed(query)).start(force="force" in query).study)

    view(show, {"launch": start, **forms.host_actions(lab)}, draft=_DRAFT, later=preview)

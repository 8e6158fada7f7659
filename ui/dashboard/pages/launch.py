"""Choose a recipe and a corpus, adjust any option, and start the run."""

from contextlib import suppress
from typing import Any

from ....core import UserError
from ....core.experiment.plan import DEFAULT_RECIPE
from ....core.lab import Lab
from ....core.lab.launches import changed_recipe, prepare_run, recipe_form
from ....core.reporting import wording
from ....core.runs.launching import Launch
from ....core.support.yaml_text import to_yaml
from .. import forms
from ..rendering import link, render
from ..view import Done, Query, view


def build(lab: Lab) -> None:
    def with_recipe(query: Query) -> Query:
        return query | {"recipe": query.get("recipe") or DEFAULT_RECIPE}

    def show(query: Query) -> str:
        form, query = None, with_recipe(query)
        with suppress(UserError):  # The preview gives the cause.
            form = recipe_form(lab.registry, query["recipe"], query)
        return render("launch", query=query, form=form, **forms.choices(lab, query))

    def changes_of(query: Query) -> dict[str, Any]:
        return recipe_form(lab.registry, query["recipe"], query).changes() | forms.chosen(query, "target")

    def prepared(query: Query) -> Launch:
        corpus, name = forms.corpus_of(lab, query), query["name"].strip()
        return prepare_run(lab.workspace, query["recipe"], corpus, changes_of(query), name)

    def preview(query: Query) -> str:
        query = with_recipe(query)
        launch, changes = prepared(query), changes_of(query)
        recipe = changed_recipe(lab.registry, query["recipe"], changes)
        command = forms.as_command(["run", query["recipe"], "--corpus", launch.corpus.name], changes)
        yaml = to_yaml(recipe.settings())
        return render("preflight", launch=launch, about=recipe.description, changed=changes, command=command, yaml=yaml)

    def start(query: Query) -> Done:
        return Done(go=link("run", run=prepared(query).start(force="force" in query).first.id), note={"name": ""})

    def prefetch(query: Query) -> Done:
        models = lab.prefetch(query["recipe"], changes_of(query))
        return Done(f"{wording.count(len(models), 'model')} ready." if models else "This recipe needs no download.")

    view(lab, show, prefetch, launch=start, draft={"name": ""}, later=preview)

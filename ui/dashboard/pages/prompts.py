"""Edit a strategy's prompts, try them on one person, and keep them under a name."""

import secrets

from ....core.analysis.prompting import Trial
from ....core.lab import Lab
from ....core.lab.launches import recipe_form
from ....core.lab.people import roster
from .. import forms
from ..rendering import render
from ..view import Done, Query, view

_RECIPE = "llm-score"
# It starts on a strategy that has prompts to edit.
_DRAFT = {f"{_RECIPE}:llm.strategy": "cot", "name": "", "trial": ""}


def _people_to_try(lab: Lab, corpus: str) -> list[str]:
    """Tuning a prompt on the test split would spoil it."""
    return [person.id for person in roster(lab.workspace, lab.corpus(corpus)) if person.split != "test"]


def build(lab: Lab) -> None:
    # Only the latest, since each holds a model in memory. The tab that started it has its key in its draft.
    trials: dict[str, Trial] = {}

    def person_of(query: Query, people: list[str]) -> str:
        return query["person"] if query.get("person") in people else next(iter(people), "")

    def show(query: Query) -> str:
        offered, trial = forms.choices(lab, query), trials.get(query["trial"])
        people = _people_to_try(lab, offered["corpus"]) if offered["corpus"] in offered["corpora"] else []
        form, person = recipe_form(lab.registry, _RECIPE, query), person_of(query, people)
        return render("prompts", query=query, form=form, trial=trial, people=people, person=person, **offered)

    def prepared(query: Query) -> Trial:
        corpus, changes = forms.corpus_of(lab, query), recipe_form(lab.registry, _RECIPE, query).changes()
        return lab.try_prompt(corpus, person_of(query, _people_to_try(lab, corpus)), _RECIPE, changes)

    def obstacle(query: Query) -> str:
        prepared(query)
        return ""

    def try_out(query: Query) -> Done:
        trial, key = prepared(query), secrets.token_hex(8)
        while trials:
            trials.popitem()[1].stop()
        trial.start()
        trials[key] = trial
        return Done(note={"trial": key})

    def stop(query: Query) -> None:
        if trial := trials.get(query["trial"]):
            trial.stop()

    def save(query: Query) -> Done:
        name, changes = query["name"].strip(), recipe_form(lab.registry, _RECIPE, query).changes()
        lab.save_strategy(name, _RECIPE, changes, replace="confirmed" in query)
        return Done(f"Saved. Choose {name} as the language model's strategy in Launch.")

    view(lab, show, try_out, stop, save, draft=_DRAFT, later=obstacle)

import pytest
from pydantic import model_validator

from ablatory.core import UserError
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import recipe_form
from ablatory.core.recipes.form import Form
from ablatory.core.recipes.recipe import Recipe
from ablatory.core.recipes.settings import change, load_recipe
from ablatory.plugins.models.mean import Mean

LAPTOP = "ciedep-net-laptop"


def every(fields):
    return [own for field in fields for own in (field, *every(field.fields))]


def form_of(registry, typed, recipe=LAPTOP):
    return Form(registry, load_recipe(registry, recipe), typed)


def test_every_recipes_fields_read_back_as_the_recipe(registry):
    for name in registry.recipes:
        form = form_of(registry, {}, name)
        fields = [field for field in every(form.fields.values()) if not field.is_section]
        assert form_of(registry, {field.name: field.text for field in fields}, name).changes() == {}
        changed = change(form.recipe, {field.key: field.read(field.text) for field in fields}, registry)
        assert changed.settings() == form.recipe.settings()


def test_every_offered_stage_can_be_chosen_and_then_shows_its_own_options(registry):
    for section in every(form_of(registry, {}).fields.values()):
        for choice in section.choices if section.is_section and section.control == "choice" else []:
            form = form_of(registry, {section.name: choice})
            (shown,) = [field for field in every(form.fields.values()) if field.key == section.key]
            assert (shown.text, shown.refusal) == (choice, "")
            assert change(load_recipe(registry, LAPTOP), form.changes(), registry) == form.recipe


def test_an_edit_waits_while_its_option_is_away(registry):
    typed = {"llm.strategy.score_prompt": "{dialogue} Why?", "train.epochs": "3"}
    assert form_of(registry, typed | {"model": "tfidf"}).changes() == {"model": "tfidf"}
    assert form_of(registry, typed | {"llm.strategy": "cot"}).recipe.llm.strategy.score_prompt == "{dialogue} Why?"


def test_groups_and_lists_of_stages_are_switched_and_edited(registry):
    typed = {"augment": "true", "augment.methods": "pitch", "augment.methods.pitch.semitones": "3", "search": "true"}
    recipe = form_of(registry, typed, "spectrogram-cnn").recipe
    assert ([(one.name, one.semitones) for one in recipe.augment.methods], recipe.search.trials) == ([("pitch", 3)], 20)
    assert form_of(registry, {"augment": "", "llm": "off"}).changes() == {"augment": None, "llm": None}


@pytest.mark.parametrize("typed", [{"folds": "1"}, {"llm": "gone"}, {"augment.methods": ""}, {"search.space": "{a: ["}])
def test_a_refused_value_stays_with_its_cause_and_gives_no_changes(registry, typed):
    form = form_of(registry, {"search": "true"} | typed)
    (refused,) = [field for field in every(form.fields.values()) if field.refusal]
    assert ({refused.key: refused.text}, refused.fields) == (typed, ())
    with pytest.raises(UserError):
        form.changes()


def test_a_value_that_a_later_one_makes_acceptable_is_accepted(registry):
    class Bounded(Mean):
        low: int = 1
        high: int = 2

        @model_validator(mode="after")
        def _is_ordered(self):
            assert self.low < self.high
            return self

    recipe = Recipe(model=Bounded())
    changes = Form(registry, recipe, {"model.low": "5", "model.high": "9"}).changes()
    assert change(recipe, changes, registry).model == Bounded(low=5, high=9)


def test_a_saved_strategy_is_not_overlaid_by_edits_to_another(workspace):
    lab = Lab(workspace.folder)
    lab.save_strategy("mine", "llm-score", {"llm.strategy": "cot", "llm.strategy.score_prompt": "{dialogue} Saved"})
    typed = {"llm-score:llm.strategy": "mine", "llm-score:llm.strategy.score_prompt": "{dialogue} Typed"}
    assert recipe_form(lab.registry, "llm-score", typed).recipe.llm.strategy.score_prompt == "{dialogue} Saved"

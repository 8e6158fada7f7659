import pytest

from ablatory.core.recipes.settings import difference, load_recipe, parse_value
from ablatory.core.recipes.study import load_study
from ablatory.core.recipes.study_design import Design, design_behind, design_study

RECIPE = "ciedep-net-laptop"


def behind(registry, study, base=RECIPE):
    """As when every run but the last has been deleted."""
    *deleted, last = (arm.name for arm in study.all_arms())
    grid = {factor: [*levels] for factor, levels in study.factors().items()}
    changes = difference(load_recipe(registry, base), study.recipes(registry, {"recipe": base})[last])
    return design_behind(registry, dict.fromkeys(deleted) | {last: (base, changes)}, grid, study.set)


@pytest.mark.parametrize("grid", [False, True])
def test_a_design_is_found_again_from_its_arms(registry, grid):
    swept = [("model.width", "16"), ("model.width", "32"), ("covariates", "null"), ("covariates", "age")]
    first = design_study(registry, RECIPE, ["augment", "model.ssl"], [(k, parse_value(v)) for k, v in swept], grid=grid)
    found = behind(registry, first)
    again = design_study(
        registry, found.recipe, found.removed, [(k, parse_value(v)) for k, v in found.swept], grid=grid
    )
    assert (again.recipes(registry, {}), found.grid) == (first.recipes(registry, {}), grid)


def test_a_built_in_study_is_known_and_names_that_do_not_say_all_give_nothing(registry):
    stages = load_study(registry, "ciedep-stages")
    assert behind(registry, stages, "ciedep-net") == Design("ciedep-net", "ciedep-stages")
    assert behind(registry, stages.model_copy(update={"arms": stages.arms[:3]})) is None
    edited = stages.arms[-1].model_copy(update={"set": {"train.epochs": 3}})
    assert behind(registry, stages.model_copy(update={"arms": (*stages.arms[:-1], edited)})) is None
    prompts = [("llm.strategy.system_prompt", words) for words in ("Be brief.", "Be exact.")]
    assert behind(registry, design_study(registry, RECIPE, ["augment"], prompts, grid=True)) is None

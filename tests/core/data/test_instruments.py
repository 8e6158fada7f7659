import re

import numpy as np
import pytest

from ablatory.core import UserError
from ablatory.core.catalogue import import_corpus, load_people
from ablatory.core.runs import follow_ups
from helpers import INSTRUMENTS, INVENTED, ROOT, planted_rows, prepare, run_here, started_here, write_table


def imported(workspace, tmp_path, **columns):
    rows = [
        {"participant": f"p{n}", "text": f"I am number {n}.", **dict(zip(columns, values, strict=True))}
        for n, values in enumerate(zip(*columns.values(), strict=True))
    ]
    corpus = import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "study")
    return corpus, [person.labels for person in load_people(workspace, corpus.id)]


def plan_of(workspace, recipe, **changes):
    server = {"llm": {"name": "server", "strategy": "standard"}} if recipe.startswith("llm") else {}
    (plan,) = prepare(workspace, recipe, "study", {"folds": 2, **server, **changes}).plans.values()
    return plan


def test_the_core_names_no_instrument():
    names = "|".join(rf"\b{name}\b" for one in INSTRUMENTS.values() for name in (one.name, one.title))
    lines = [line for file in (ROOT / "core").rglob("*.py") for line in file.read_text(encoding="utf-8").splitlines()]
    assert [line for line in lines if re.search(names, line, re.I)] == []


@pytest.mark.parametrize("instrument", INSTRUMENTS.values(), ids=INSTRUMENTS)
def test_each_built_in_has_a_source_and_its_items_span_its_range(instrument):
    assert instrument.source
    if instrument.items:
        assert instrument.range == (0, len(instrument.items) * max(instrument.numbered_answers))


def test_bands_and_cut_offs_follow_the_direction_of_the_scale():
    phq9, mmse = INSTRUMENTS["phq9"], INSTRUMENTS["mmse"]
    assert [phq9.band(total) for total in (4, 5, 19.9, 27)] == [
        "none or minimal",
        "mild",
        "moderately severe",
        "severe",
    ]
    assert (phq9.groups(), mmse.groups()) == ({"0-9": 9, "10-14": 14, "15-27": 27}, {"0-23": 23, "24-30": 30})
    assert [phq9.is_case(9), phq9.is_case(10), mmse.is_case(23), mmse.is_case(24)] == [False, True, True, False]
    assert (mmse.total(0), mmse.total(1), phq9.total(1)) == (30, 0, 27)


def test_columns_are_known_by_the_names_that_people_use(workspace, tmp_path):
    items = {f"GAD7_Q{number}": [1, 2] for number in range(1, 8)}
    totals = {"PHQ-9 Total": [9, 10], "GAD-7 score": [7, 15], "HDRS": [3, 30], "phq9_1": [20, 21]}
    corpus, labels = imported(workspace, tmp_path, **totals, **items)
    assert labels[1].items() >= {"phq9": 10, "depressed": True, "hamd": 30, "gad7_afraid": 2, "phq9_1": 21}.items()
    assert [p["participant"] for p in corpus.problems if "add up to 14" in p["message"]] == ["p1"]


def test_a_diagnosis_is_not_replaced_by_a_cut_off_and_a_total_off_the_scale_is_refused(workspace, tmp_path):
    _, labels = imported(workspace, tmp_path, phq9=[20, 20], depressed=["no", ""])
    assert [own.get("depressed") for own in labels] == [False, None]
    with pytest.raises(UserError, match="p1 has a gad7 of '25', which is not a number from 0 to 21"):
        imported(workspace, tmp_path, gad7=[3, 25])


def test_a_run_takes_its_instrument_from_its_target_unless_the_strategy_names_one(workspace, tmp_path):
    imported(workspace, tmp_path, gad7=range(12), phq9=range(4, 16), age=range(20, 32))

    def scored(**changes):
        return plan_of(workspace, "llm-items", **changes).recipe.llm.strategy.questionnaire.name

    assert [scored(target=target) for target in (None, "gad7", "depressed", "age")] == ["phq9", "gad7", "phq9", "phq9"]
    assert scored(**{"target": "gad7", "llm.strategy": "phq8-items-written"}) == "phq8"
    with pytest.raises(UserError, match=r"only an instrument's total.*gad7"):
        plan_of(workspace, "llm-score", target="age")
    with pytest.raises(UserError, match="would give the target 'depressed' away"):
        plan_of(workspace, "sex", **{"target": "depressed", "model.columns": "phq9"})


def test_a_labs_own_instrument_sets_the_target_its_scale_and_its_groups(workspace, tmp_path):
    (workspace.subfolder("plugins") / "desk.yaml").write_text(INVENTED)
    answers = {f"DL5_{number}": [1, 2, 3, 4, 5] * 2 for number in range(1, 6)}
    corpus, _ = imported(workspace, tmp_path, DL5=[9, 12, 15, 18, 21] * 2, **answers)
    target = plan_of(workspace, "tfidf").target
    assert (target.name, target.ends, target.group_names) == ("desk", (25, 5), ["5-15", "16-25"])
    assert target.on_scale(np.array([-3, 30])).tolist() == [5, 25]
    assert not [problem for problem in corpus.problems if "add up" in problem["message"]]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("range: [5, 25]", "range: [25, 5]", "lowest total and then the highest"),
        ("cut_offs: [15]", "cut_offs: [40]", "within the range"),
        ("key: pay", "key: pride", "a key of its own"),
        ("measures:", "measure:", "'measures' is missing"),
        ("title: Desk", "name: phq9\ntitle: Desk", "already taken"),
        (INVENTED, "", "cannot be None"),
    ],
)
def test_a_faulty_instrument_is_named_with_the_cause(workspace, before, after, cause):
    (workspace.subfolder("plugins") / "desk.yaml").write_text(INVENTED.replace(before, after))
    (problem,) = workspace.registry.problems
    assert ("desk.yaml" in problem, cause in problem, "desk" in workspace.registry.instruments) == (True, True, False)


def test_a_recipe_that_needs_audio_names_the_one_that_fits_a_corpus_of_text(workspace, tmp_path):
    import_corpus(workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path)), "study")
    with pytest.raises(UserError, match=r"needs timed participant audio.*use auto"):
        plan_of(workspace, "ciedep-net")


def test_a_score_of_one_instrument_is_never_passed_off_as_anothers(workspace, tmp_path):
    imported(workspace, tmp_path, gad7=range(12))
    with pytest.raises(UserError, match="scores the PHQ-8, and not gad7"):
        plan_of(workspace, "llm-score", **{"llm.strategy": "phq8-items-written"})


def test_a_run_keeps_its_target_when_a_new_instrument_changes_the_standard_one(workspace, tmp_path):
    imported(workspace, tmp_path, depressed=["yes", "no"] * 6, desk=range(6, 18))
    run = run_here(workspace, "mean", "study", {"folds": 2})
    (workspace.subfolder("plugins") / "desk.yaml").write_text(INVENTED)
    (workspace.subfolder("plugins") / "a-recipe.yaml").write_text("model: mean")
    workspace.rescan_plugins()
    audit = started_here(lambda: follow_ups.start_audit(workspace, run.id, 1))
    assert ("uar" in workspace.runs.get(audit.id).findings["honest_shuffled"], workspace.registry.problems) == (
        True,
        [],
    )

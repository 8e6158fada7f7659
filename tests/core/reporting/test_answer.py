"""A run's first sentences say how well, against what, and what stands in the way."""

import numpy as np
import pytest
import soundfile

from ablatory.core import UserError, jobs
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from ablatory.core.lab.results import answer_to
from ablatory.core.reporting.paper import describe
from ablatory.core.runs.controls import measure_confounds
from helpers import ablatory, tone, work_in_this_process, write_table


@pytest.fixture
def lab(workspace, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    return Lab(workspace.folder)


def rows(label, *, betrays_age=True, people=120, seed=0):
    """The words show a mood, and perhaps the age. `label` makes the PHQ-8 from the two."""
    random, made = np.random.default_rng(seed), []
    for number in range(people):
        age, mood = int(random.integers(20, 80)), random.uniform()
        old, low = random.binomial(30, [(age - 15) / 70 if betrays_age else 0.5, mood])
        words = ["pension"] * old + ["exams"] * (30 - old) + ["gloomy"] * low + ["cheerful"] * (30 - low)
        total = int(np.clip(round(label(age, mood) + random.normal(0, 2)), 0, 24))
        made.append({"participant": f"p{number}", "age": age, "phq8": total, "text": f"{' '.join(words)} n{number}"})
    return made


def answer(lab, made, changes=None):
    lab.import_corpus(write_table(lab.folder.parent / "labels.csv", made), "study")
    return answer_to(lab.workspace, lab.result(lab.run("tfidf", "study", changes))).sentences


@pytest.mark.parametrize(
    ("label", "betrays_age", "changes"),
    [
        (lambda age, _: (age - 20) / 3, True, {}),
        (lambda age, _: (age - 20) / 3, False, {}),
        (lambda age, _: 4 + 12 * (age > 55), True, {}),
        (lambda age, _: (age - 20) / 3, True, {"target": "depressed"}),
        (lambda age, _: (age - 20) / 3, True, {"covariates": "age"}),
    ],
)
def test_a_label_that_age_alone_decides_is_first_said_to_be_so(lab, label, betrays_age, changes):
    first, second, *_ = answer(lab, rows(label, betrays_age=betrays_age), changes)
    assert "the text adds nothing to age" in first
    assert ("not clearly better than guessing" in first) == (not betrays_age)
    assert "age alone" in second


def test_markers_of_written_answers_are_not_called_speech(lab):
    lab.import_corpus(write_table(lab.folder.parent / "labels.csv", rows(lambda age, _: (age - 20) / 3)), "study")
    first, *_ = answer_to(lab.workspace, lab.result(lab.run("markers", "study"))).sentences
    assert "the text adds nothing to age" in first


def test_slips_in_python_get_a_sentence_and_a_metric_may_be_spelt_as_the_pages_do(lab, tmp_path):
    answer(lab, rows(lambda _, mood: 24 * mood, people=30))
    assert lab.comparison([1], "MAE").metric == lab.detectable(1, "MAE").metric == "mae"
    with pytest.raises(UserError, match="as a list"):
        lab.compare(1)
    with pytest.raises(UserError, match="needs a comparison"):
        lab.export_comparison(lab.compare([1]), tmp_path / "paper.docx")


def test_speech_that_is_weaker_than_age_still_adds_to_it(lab):
    made = rows(lambda age, mood: (age - 20) / 4 + 11 * mood, betrays_age=False, people=200)
    first, second, *_ = answer(lab, made, {"repeats": 3})
    own, guessing, age = (lab.result(1).metrics, *(one["metrics"] for one in lab.result(1).controls))
    assert own["mae"]["value"] > age["mae"]["value"]
    assert first == (
        f"The text predicts the PHQ-8 to within {own['mae']['value']:.1f} points on average, against "
        f"{guessing['mae']['value']:.1f} for guessing."
    )
    assert second.startswith("Little of that follows from age")


def test_a_result_that_beats_nothing_says_so_first_and_alike_everywhere(lab):
    sentences = answer(lab, rows(lambda *_: 10, people=60))
    assert sentences[0].startswith("The text is not clearly better than guessing")
    comparison = lab.comparison([1])
    assert answer_to(lab.workspace, comparison).sentences == sentences
    assert describe(lab.workspace, comparison).blocks[0].text.startswith(" ".join(sentences))
    assert ablatory(lab.workspace, "show", 1).stdout.startswith(" ".join(sentences))
    both = answer_to(lab.workspace, lab.comparison([1, lab.run("mean", "study")])).sentences
    assert "not clearly better than guessing" in both[0] and both[-1].endswith("none beats guessing.")


def test_a_plain_signal_beats_guessing_even_in_two_folds(lab):
    assert answer(lab, rows(lambda _, mood: 6 + 9 * mood), {"folds": 2})[0].startswith("The text predicts")


def test_the_study_of_what_speech_adds_opens_with_its_own_verdict(lab):
    lab.import_corpus(write_table(lab.folder.parent / "labels.csv", rows(lambda age, _: age / 4, people=60)), "study")
    study = lab.added_value("study", "age", {"repeats": 1})
    assert "adds nothing to age" in answer_to(lab.workspace, lab.comparison(study=study)).sentences[0]


def test_a_corpus_shows_its_strongest_confound_whatever_the_site_is_called(lab, tmp_path):
    made = rows(lambda *_: 5, people=40)
    for number, row in enumerate(made):
        soundfile.write(tmp_path / f"{number}.wav", tone(200, 0.2, number), 8000 if number % 2 else 16000)
        row |= {
            "audio": f"{number}.wav",
            "phq8": row["phq8"] + 10 * (number % 2),
            "gad7": 15 * (number % 4 > 1) + number % 3,
        }
        row |= dict.fromkeys(("clinic", "site"), "AB"[number % 4 > 1])
    lab.import_corpus(write_table(tmp_path / "labels.csv", made), "study")
    for target, strongest in (("phq8", ("the recording's format", "length")), ("gad7", ("clinic", "site"))):
        made = measure_confounds(lab.workspace, lab.corpus("study").id, target)[1]
        found = {name: own.metrics() for name, own in made.items()}
        assert {*[*found][:2]} == {*strongest}
        assert found[strongest[0]]["r"]["value"] > 0.85 > found["age"]["r"]["value"]
    for name in ("site", "clinic"):
        with pytest.raises(UserError, match="gives the target 'gad7' away"):
            prepare_run(lab.workspace, "tfidf", "study", {"target": "gad7", "covariates": name})

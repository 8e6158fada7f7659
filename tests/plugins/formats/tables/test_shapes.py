"""Several tasks a person, tables of features, and people who lack a part."""

import numpy as np
import pytest
import soundfile

from ablatory.core import SAMPLE_RATE, UserError
from ablatory.core.analysis.case import open_case
from ablatory.core.catalogue import load_people, load_person
from ablatory.core.catalogue.preview import contents_of
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run, prepare_study
from ablatory.core.lab.people import labels_of, participants_of
from ablatory.core.recipes.study_design import design_study
from ablatory.core.reporting import preview
from helpers import COUNTER, COUNTING, planted_rows, read_table, run_here, started_here, tone, write_table

SMILE = [f"mfcc_sma[{n}]_amean" for n in range(12)]


@pytest.fixture
def lab(workspace):
    return Lab(workspace.folder)


def two_answers(folder):
    return [
        {
            "participant": row["participant"],
            "mood": row["text"],
            "Worry": f"I think about bill {at} a lot",
            "phq8": row["phq8"],
        }
        for at, row in enumerate(planted_rows(folder))
    ]


def measured(people=30, takes=2):
    """Each person's score, and rows whose first feature follows it."""
    dice = np.random.default_rng(0)
    scores = {f"p{n:02}": int(dice.integers(25)) for n in range(people)}
    rows = [
        (person, take, dict(zip(SMILE, (dice.normal(size=12) + np.eye(12)[0] * score / 4).round(4), strict=True)))
        for person, score in scores.items()
        for take in range(takes)
    ]
    return scores, rows


def test_columns_and_rows_of_tasks_give_one_corpus_and_quote_nobody(lab, tmp_path):
    wide = two_answers(tmp_path)
    long = [
        {"participant": row["participant"], "task": task, "text": row[task], "phq8": row["phq8"]}
        for row in wide
        for task in ("mood", "Worry")
    ]
    noted = [row | {"clinician notes": f"Seems clearly depressed since week {at}"} for at, row in enumerate(wide)]
    problems = lab.import_corpus(write_table(tmp_path / "wide.csv", noted), "wide")
    lab.import_corpus(write_table(tmp_path / "long.csv", long), "long")
    assert participants_of(lab.workspace, lab.corpus("wide")) == participants_of(lab.workspace, lab.corpus("long"))
    assert (
        contents_of(load_people(lab.workspace, lab.corpus("wide").id)).tasks,
        labels_of(lab.workspace, lab.corpus("wide")),
    ) == (["mood", "worry"], ["phq8", "depressed"])
    said = " ".join(problems["message"])
    assert "clinician notes" in said
    assert not any(word in said for word in ("gloomy", "bill", "Seems"))


@pytest.mark.parametrize("source", ["text", "audio", "files beside"])
def test_what_staff_wrote_stays_a_label_beside_the_peoples_own_recordings(lab, tmp_path, source):
    rows = []
    for n in range(4):
        soundfile.write(tmp_path / f"p{n}.wav", tone(200, seed=n), SAMPLE_RATE)
        own = {"text": {"text": f"slept {n} hours"}, "audio": {"audio": f"p{n}.wav", "original": f"ZOOM{n}.WAV"}}
        written = {"illness": f"major depressive disorder, recurrent since {1990 + n}"}
        rows.append({"participant": f"p{n}", "phq8": n} | written | own.get(source, {}))
    problems = lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "study")
    for person, row in zip(participants_of(lab.workspace, lab.corpus("study")), rows, strict=True):
        (recording,) = person.recordings
        assert (bool(recording.audio), recording.task) == (source != "text", None)
        assert [turn.text for turn in recording.turns] == [row.get("text", "")]
        assert (person.labels["illness"], person.labels.get("original")) == (row["illness"], row.get("original"))
    assert any("kept as labels: illness" in message for message in problems["message"])


@pytest.mark.parametrize("first", ["text", "mood"])
def test_a_second_answer_is_text_despite_odd_cells_and_a_diagnosis_or_a_name_never_is(lab, tmp_path, first):
    rows = [
        {
            "id": n,
            first: f"slept for about {n} hours last night",
            "plans": f"I will visit my sister for {n} days soon{'.Thanks' * (n == 1)}" if n % 2 else "Nothing much",
            "dx": f"major depressive disorder, recurrent since {1990 + n}",
            "full name": f"Ana Maria de la {'a' * (n + 1)}",
        }
        for n in range(12)
    ]
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "study")
    assert (
        contents_of(load_people(lab.workspace, lab.corpus("study").id)).tasks,
        labels_of(lab.workspace, lab.corpus("study")),
    ) == ([first, "plans"], ["dx"])


def test_two_values_of_a_label_are_not_quoted_if_they_are_sentences(lab, tmp_path):
    rows = [{"id": 1, "text": f"take {n}", "extra": f"gloomy for the last {n} days"} for n in range(2)]
    with pytest.raises(UserError, match="more than one extra;"):
        lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "study")


@pytest.mark.parametrize("names", [["jitter", "shimmer", "ttr"], SMILE])
def test_ratings_and_scales_stay_labels_among_features(lab, tmp_path, names):
    dice = np.random.default_rng(0)
    rows = [
        {"id": n // 2, "take": n % 2, "cesd_mean": n // 2 / 7, "stage": n // 2 % 4 / 2, "low_energy": n // 2 % 2}
        | {name: dice.normal() for name in names}
        | ({"tremor": n // 2 / 9} if names is SMILE else {})
        for n in range(40)
    ]
    lab.import_corpus(write_table(tmp_path / "voice.csv", rows), "voice")
    people = participants_of(lab.workspace, lab.corpus("voice"))
    assert (len(people), [*people[0].recordings[0].features]) == (20, names)
    assert labels_of(lab.workspace, lab.corpus("voice")) == [
        name for name in rows[0] if name not in ("id", "take", *names)
    ]


def test_a_look_lists_every_label_and_only_the_ends_of_very_many_features(lab, tmp_path):
    rows = [{"id": n, **{f"mfcc_{at}": at + n / 7 for at in range(300)}, "grade": n} for n in range(3)]
    said = "\n".join(preview.lines(lab.preview(write_table(tmp_path / "wide.csv", rows))))
    assert all(part in said for part in ("mfcc_0:", "mfcc_299:", "grade:", "of the table: 200 features"))
    assert "mfcc_150" not in said


def test_labels_whose_recordings_are_misnamed_are_not_taken_for_features(lab, tmp_path):
    soundfile.write(tmp_path / "rec1.wav", tone(200), SAMPLE_RATE)
    rows = [{"id": f"p{n}", "crp": n / 7, "cortisol": n / 9, "ferritin": n / 11} for n in range(5)]
    with pytest.raises(UserError, match="no file beside it is named after a participant"):
        lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "study")


def test_a_few_measures_import_without_the_files_that_they_name(lab, tmp_path):
    rows = [{"file": f"p{n}.wav", "jitter": n / 7, "shimmer": n / 9, "hnr": n / 11, "phq8": n} for n in range(5)]
    lab.import_corpus(write_table(tmp_path / "praat.csv", rows), "praat")
    assert (
        len(participants_of(lab.workspace, lab.corpus("praat"))),
        contents_of(load_people(lab.workspace, lab.corpus("praat").id)).features,
    ) == (5, 3)


def test_audio_and_text_columns_pair_up_by_their_task(lab, tmp_path):
    for seed, name in enumerate(("1a", "1i")):
        soundfile.write(tmp_path / f"{name}.wav", tone(200, seed=seed), SAMPLE_RATE)
    row = {"id": 1, "audio_a": "1a.wav", "audio_i": "1i.wav", "text_i": "eee", "task": "first", "age": 50}
    lab.import_corpus(write_table(tmp_path / "labels.csv", [row]), "vowels", columns={"text_i": "text"})
    (person,) = participants_of(lab.workspace, lab.corpus("vowels"))
    assert [(own.task, own.audio.name, own.turns[0].text) for own in person.recordings] == [
        ("a", "1a.wav", ""),
        ("i", "1i.wav", "eee"),
    ]
    assert person.labels == {"task": "first", "age": 50}


def test_a_run_reads_one_task_or_all_and_a_study_pairs_them(workspace, lab, tmp_path):
    rows = two_answers(tmp_path)
    rows[0]["Worry"] = ""
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "two")
    assert run_here(workspace, "tfidf", "two", {"tasks": "worry"}).excluded == {"p00": "Has no recording of worry."}
    study = design_study(lab.registry, "tfidf", swept=[("tasks", "mood"), ("tasks", "worry")])
    started = started_here(prepare_study(lab.workspace, study, "two").start)
    both, mood, worry = lab.comparison(study=started.study).entries
    assert min(both.run.metrics["r"]["value"], mood.run.metrics["r"]["value"]) > 0.85
    assert (worry.difference.verdict, both.run.people, mood.run.people) == ("worse", 39, 39)
    assert "These tasks are joined: mood, worry." in both.run.notices
    with pytest.raises(UserError, match="did you mean 'mood'"):
        prepare_run(lab.workspace, "tfidf", "two", {"tasks": "moods"})
    with pytest.raises(UserError, match="chosen with 'tasks'"):
        prepare_run(lab.workspace, "tfidf", "two", {"task": "mood"})


def test_a_scorer_of_one_task_is_kept_apart_and_shown_beside_that_tasks_words(workspace, lab, tmp_path):
    (workspace.subfolder("plugins") / "counting.py").write_text(COUNTER, encoding="utf-8")
    rows = two_answers(tmp_path)
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "two")
    runs = [run_here(workspace, "llm-score", "two", COUNTING | {"tasks": task}) for task in ("mood", "worry")]
    cases = [open_case(workspace, lab.corpus("two"), "p00", run.scorer, "") for run in runs]
    assert [[turn.text for turn in case.turns] for case in cases] == [[rows[0]["mood"]], [rows[0]["Worry"]]]
    assert [case.readings[0].assessment.score for case in cases] == [rows[0]["phq8"] / 24, 0]
    assert cases[1].scorer.title.endswith("on worry")


def test_many_rows_of_features_a_person_become_visits_and_no_score_becomes_a_feature(workspace, lab, tmp_path):
    dice, rows = np.random.default_rng(0), []
    for person in range(20):
        level = dice.uniform(10, 40)
        for day in (30.5, 2.25, 9.5):
            for _ in range(2):
                total = round(level + day / 10, 2)
                labels = {"subject#": person, "age": 60 + person, "test_time": day, "motor_UPDRS": total * 0.7}
                voice = {"Jitter(%)": total / 100 + dice.normal() / 30, "RPDE": dice.random(), "DFA": dice.random()}
                voice["PPE"] = dice.random()
                rows.append(labels | {"total_UPDRS": total} | voice)
    lab.import_corpus(write_table(tmp_path / "voice.csv", rows), "voice")
    assert labels_of(lab.workspace, lab.corpus("voice")) == ["age", "test_time", "motor_updrs", "total_updrs"]
    visits = participants_of(lab.workspace, lab.corpus("voice"))[:3]
    assert [(one.id, one.labels["test_time"], len(one.recordings)) for one in visits] == [
        ("0 @ 1", 2.25, 2),
        ("0 @ 2", 9.5, 2),
        ("0 @ 3", 30.5, 2),
    ]
    run = run_here(workspace, "feature-table", "voice", {"target": "total_UPDRS"})
    assert (run.people, run.visits, run.metrics["r"]["value"] > 0.8) == (20, 60, True)
    for fold in lab.workspace.runs.folds(run.id):
        assert not {one.split()[0] for one in fold.test} & {one.split()[0] for one in fold.train}
    with pytest.raises(UserError, match="'DFA' was imported as a feature"):
        prepare_run(lab.workspace, "feature-table", "voice", {"target": "dfa"})
    lab.import_corpus(tmp_path / "voice.csv", "dfa", columns={"DFA": "dfa"})
    assert (
        contents_of(load_people(lab.workspace, lab.corpus("dfa").id)).features,
        "dfa" in labels_of(lab.workspace, lab.corpus("dfa")),
    ) == (3, True)


@pytest.mark.parametrize("layout", ["arff", "csv", "python", "labels beside", "features beside"])
def test_opensmiles_files_import_as_they_are(workspace, lab, tmp_path, layout):
    scores, rows = measured()
    path = tmp_path / "smile" / ("out.arff" if layout == "arff" else "out.csv")
    path.parent.mkdir()
    if layout == "arff":
        heading = ["name string", *(f"{name} numeric" for name in SMILE), "phq8 numeric"]
        lines = ["@relation openSMILE_features", "", *(f"@attribute {line}" for line in heading), "", "@data", ""]
        lines += [f"'{p}_{take}',{','.join(map(str, own.values()))},{scores[p]}" for p, take, own in rows]
    elif layout == "python":
        lines = [f"file,start,end,{','.join(SMILE)},phq8"]
        times = "0 days,0 days 00:00:03.100000"
        lines += [
            f"C:\\s\\{p}_{take}.wav,{times},{','.join(map(str, own.values()))},{scores[p]}" for p, take, own in rows
        ]
    else:
        has_label = layout == "csv"
        lines = [f"name;frameTime;{';'.join(SMILE)}" + ";phq8" * has_label]
        lines += [
            f"'{p}_{t}.wav';0.0;{';'.join(map(str, own.values()))}" + f";{scores[p]}" * has_label for p, t, own in rows
        ]
        if not has_label:
            write_table(path.with_name("labels.csv"), [{"participant": p, "phq8": own} for p, own in scores.items()])
    path.write_text("\n".join(lines))
    lab.import_corpus(path.parent if layout == "features beside" else path, "smile")
    people = participants_of(lab.workspace, lab.corpus("smile"))
    assert {one.id: one.labels["phq8"] for one in people} == scores
    assert labels_of(lab.workspace, lab.corpus("smile")) == ["phq8", "depressed"]
    assert [dict(own.features) for one in people for own in one.recordings] == [own for _, _, own in rows]
    assert run_here(workspace, "feature-table", "smile").metrics["r"]["value"] > 0.6


def test_a_model_of_features_scores_a_new_table_and_a_new_corpus(workspace, lab, tmp_path):
    scores, rows = measured(takes=1)
    table = [{"participant": person, "phq8": scores[person], **own} for person, _, own in rows]
    lab.import_corpus(write_table(tmp_path / "a" / "old.csv", table[:25]), "old")
    lab.import_corpus(write_table(tmp_path / "b" / "new.csv", table[25:]), "new")
    run = run_here(workspace, "feature-table", "old")
    one = lab.predict(run.id, features=write_table(tmp_path / "one.csv", [rows[25][2]]))
    assert lab.predict_corpus(run.id, "new").records()[0]["prediction"] == pytest.approx(one.prediction)


def test_someone_whose_audio_is_absent_or_broken_keeps_their_words(workspace, lab, tmp_path):
    rows = planted_rows(tmp_path, audio=True)
    (tmp_path / "0.wav").unlink()
    (tmp_path / "1.wav").write_bytes(b"")
    problems = lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "some")
    assert [*problems["participant"]] == ["p00", "p01"]
    assert len(read_table(tmp_path / "labels.csv")) == run_here(workspace, "tfidf", "some").people
    assert [*run_here(workspace, "mel-linear", "some").excluded] == ["p00", "p01"]


def test_eatd_keeps_people_without_audio_and_has_one_definition_of_a_case(workspace, lab, tmp_path):
    for number in range(30):
        (folder := tmp_path / "EATD" / f"t_{number}").mkdir(parents=True)
        (folder / "new_label.txt").write_text(str(35 + 1.25 * number))
        for at, answer in enumerate(("positive", "negative", "neutral")):
            (folder / f"{answer}.txt").write_text(f"{'难过' * (number // 3)}{answer}{number}", encoding="utf-8")
            if number:
                soundfile.write(folder / f"{answer}_out.wav", tone(200, 0.3, 3 * number + at), SAMPLE_RATE)
    problems = lab.import_corpus(tmp_path / "EATD", "eatd")
    assert (set(problems["participant"]), len(load_person(lab.workspace, lab.corpus("eatd").id, "t_0").turns)) == (
        {"t_0"},
        3,
    )
    screening = lab.clinical(run_here(workspace, "tfidf", "eatd").id).screening
    assert (screening.case, screening.cases) == ("53", lab.people("eatd")["depressed"].sum())

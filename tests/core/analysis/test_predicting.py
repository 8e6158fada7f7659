import string

import numpy as np
import pytest
import soundfile
from noises import held_vowel, noises
from scipy import stats

from ablatory.core import SAMPLE_RATE, AudioFile, UserError, jobs
from ablatory.core.analysis.predicting import predict_files, predict_person
from ablatory.core.catalogue import import_corpus, load_people
from ablatory.core.lab import Lab
from ablatory.core.runs.trained import load_trained
from ablatory.core.workspace import Workspace
from ablatory.core.workspace.results import load_predictions
from helpers import DEMO, QUICK, planted_rows, read_table, run_here, short_interviews, write_table


@pytest.mark.slow
def test_a_folds_model_reproduces_its_stored_prediction_in_another_workspace_and_keeps_nothing(workspace, tmp_path):
    import_corpus(workspace, short_interviews(tmp_path), "short")
    run = run_here(workspace, "ciedep-net-laptop", "short", QUICK | {"augment": None, "exclude": "d08"})
    stored = load_predictions(workspace, run).records()[1]
    load_trained(workspace, run.id).export(folder := tmp_path / "exported")
    elsewhere = Workspace(tmp_path / "elsewhere")
    files = {"audio": DEMO / "audio" / "d02.opus", "transcript": tmp_path / "transcripts" / "d02.csv"}
    made = predict_files(elsewhere, load_trained(elsewhere, folder), files, stored["fold"])
    assert (stored["participant"], made.prediction) == ("d02", pytest.approx(stored["prediction"], abs=1e-4))
    assert len(made.assessment.findings) == 8
    assert not elsewhere.cache.folder.exists()
    assert '"d08"' not in (folder / "model.json").read_text()
    assert "errors of 7 held-out predictions" in (folder / "README.md").read_text()
    jobs.delete(workspace, run.id)
    assert list((workspace.folder / "models").iterdir()) == []


def test_nominal_90_percent_intervals_cover_about_that_many_new_people(workspace, tmp_path):
    random = np.random.default_rng(0)
    rows = [
        {"participant": n, "text": "hi", "age": age, "y": age + random.normal(0, 5)}
        for n, age in enumerate(random.uniform(20, 80, 1020))
    ]
    import_corpus(workspace, write_table(tmp_path / "train.csv", rows[:1000]), "train")
    unseen = load_people(workspace, import_corpus(workspace, write_table(tmp_path / "new.csv", rows[1000:]), "new").id)
    model = load_trained(workspace, run_here(workspace, "age", "train", {"target": "y"}).id)
    made = [predict_person(workspace, model, person) for person in unseen]
    # The labels' true distribution is known, so each interval's coverage is exact.
    truths = [stats.norm(person.labels["age"], 5) for person in unseen]
    assert (
        0.85 <= np.mean([truth.cdf(m.high) - truth.cdf(m.low) for m, truth in zip(made, truths, strict=True)]) <= 0.95
    )


def test_a_class_comes_with_probabilities_and_what_is_missing_is_named(workspace, planted, tmp_path):
    model = load_trained(workspace, run_here(workspace, "mel-linear", planted, {"target": "depressed"}).id)
    worst = max(read_table(tmp_path / "planted" / "labels.csv"), key=lambda row: int(row["phq8"]))
    made = predict_files(workspace, model, {"audio": tmp_path / "planted" / worst["audio"]})
    assert (made.prediction, made.low, sum(made.probabilities.values())) == (True, None, pytest.approx(1))
    with pytest.raises(UserError, match="needs timed participant audio"):
        predict_files(workspace, model, {"transcript": DEMO / "transcripts" / "d01.csv"})


@pytest.mark.slow
def test_silence_and_speech_far_quieter_than_the_training_peoples_are_refused(workspace, tmp_path):
    import_corpus(workspace, DEMO / "labels.csv", "demo")
    model = load_trained(workspace, run_here(workspace, "mel-linear", "demo", {"exclude": "d02"}).id)
    samples = AudioFile.inspect(DEMO / "audio" / "d02.opus").samples()

    def scored(gain, **options):
        soundfile.write(tmp_path / "new.wav", samples * gain, SAMPLE_RATE)
        files = {"audio": tmp_path / "new.wav", "transcript": DEMO / "transcripts" / "d02.csv"}
        return predict_files(workspace, model, files, **options)

    made = scored(1)
    assert (0 <= made.low <= made.prediction <= made.high <= 24, model.card.corpus) == (True, "demo")
    with pytest.raises(UserError, match="is silent"):
        scored(0)
    with pytest.raises(UserError, match="standard deviations from the training people"):
        scored(0.01)


def test_unknown_words_and_unreadable_files_are_refused_and_roles_can_be_swapped(workspace, planted, tmp_path):
    model = load_trained(workspace, run_here(workspace, "tfidf", planted).id)
    with pytest.raises(UserError, match="no word that the training people said"):
        predict_files(workspace, model, {}, text="Zzyzx qwerty.")
    (talk := tmp_path / "talk.txt").write_text("Interviewer: gloomy gloomy\nParticipant: cheerful cheerful")
    low, high = (predict_files(workspace, model, {"transcript": talk}, swap_roles=swap) for swap in (False, True))
    assert 0 <= low.prediction < 10 < high.prediction <= 24
    (broken := tmp_path / "broken.wav").write_bytes(b"RIFF")
    with pytest.raises(UserError, match=r"broken\.wav") as refusal:
        predict_files(workspace, model, {"audio": broken})
    assert (str(tmp_path) in str(refusal.value), "recording.csv" in str(refusal.value)) == (False, False)


def trained_on(lab, folder, recipe, sounds):
    """A run on one sound a person, and its export."""
    for at, sound in enumerate(sounds):
        soundfile.write(folder / f"{at}.wav", sound, SAMPLE_RATE)
    rows = [{"participant": at, "audio": f"{at}.wav", "phq8": at} for at in range(len(sounds))]
    import_corpus(lab.workspace, write_table(folder / "labels.csv", rows), "sounds")
    run = run_here(lab.workspace, recipe, "sounds", {"folds": 2}).id
    lab.export(run, model=folder / "export")
    return run, folder / "export"


def answer(number):
    """The start of a demo participant's first answer."""
    start = float(read_table(DEMO / "transcripts" / f"d{number:02}.csv")[1]["start"])
    return AudioFile.inspect(DEMO / "audio" / f"d{number:02}.opus").samples()[int(start * SAMPLE_RATE) :][:40_000]


def refusals(lab, model, sounds, file):
    found = {}
    for name, sound in sounds.items():
        soundfile.write(file, sound, SAMPLE_RATE)
        try:
            lab.predict(model, file)
        except UserError as error:
            found[name] = str(error).partition(" in the participant's part")[0]
    return found


@pytest.mark.slow
@pytest.mark.parametrize("recipe", ["mel-linear", "length"])
def test_twenty_kinds_of_sound_without_speech_get_no_score(workspace, tmp_path, recipe):
    lab, sounds = Lab(workspace.folder), {name: 0.05 * sound for name, sound in noises(seconds=4).items()}
    sounds["vowel"] = held_vowel(120)
    for model in trained_on(lab, tmp_path, recipe, [answer(number) for number in range(1, 13)]):
        found = refusals(lab, model, sounds | {"speech": answer(13)}, tmp_path / "new.wav")
        assert found == dict.fromkeys(sounds, "No speech is heard")


@pytest.mark.slow
def test_a_model_of_held_vowels_scores_a_vowel_and_no_noise(workspace, tmp_path):
    lab, sounds = Lab(workspace.folder), {name: 0.3 * sound for name, sound in noises(seconds=4).items()}
    for model in trained_on(lab, tmp_path, "mel-linear", [held_vowel(100 + 10 * n, n) for n in range(12)]):
        found = refusals(lab, model, sounds | {"vowel": held_vowel(155, 99)}, tmp_path / "new.wav")
        assert found == dict.fromkeys(sounds, "No speech or held voice is heard")


@pytest.mark.parametrize("options", [{"speakers": {"Kim": "interviewer"}}, {}])
def test_the_corpuss_interviewer_is_known_again_and_no_participants_name_is_exported(workspace, tmp_path, options):
    lab, rows = Lab(workspace.folder), planted_rows(tmp_path, 16)
    for row, name in zip(rows, string.ascii_lowercase, strict=False):
        row["transcript"] = f"{row['participant']}.csv"
        lines = [{"speaker": "Kim", "text": "Go on."}, {"speaker": f"Ann{name}", "text": row.pop("text")}]
        write_table(tmp_path / row["transcript"], lines)
    given = options and {"speakers": options["speakers"] | {"Anna": "participant"}}
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "talks", options=given)
    lab.export(run := run_here(workspace, "tfidf", "talks").id, model=tmp_path / "export")
    lines = [{"speaker": "Kim", "text": "gloomy " * 30}, {"speaker": "Zoe", "text": "cheerful"}]
    for model in (run, tmp_path / "export"):
        made = lab.predict(model, transcript=write_table(tmp_path / "new.csv", lines))
        assert [turn.role for turn in made.turns] == ["interviewer", "participant"]
    assert "Anna" not in (tmp_path / "export" / "model.json").read_text()


@pytest.mark.slow
def test_a_recording_has_as_many_voices_as_the_corpuss_had_unless_the_user_says(workspace, tmp_path):
    lab, interview = Lab(workspace.folder), DEMO / "audio" / "d20.opus"

    def roles(model, **options):
        return {turn.role for turn in lab.predict(model, interview, **options).turns}

    one, two = {"participant"}, {"participant", "interviewer"}
    for model in trained_on(lab, tmp_path, "mean", [answer(number) for number in range(1, 9)]):
        assert (roles(model), roles(model, voices=2), roles(model, swap_roles=True)) == (one, two, two)
    import_corpus(lab.workspace, short_interviews(tmp_path / "short"), "interviews")
    model = run_here(workspace, "mean", "interviews", {"folds": 2}).id
    assert (roles(model), roles(model, voices=1)) == (two, one)

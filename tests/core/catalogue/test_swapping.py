import numpy as np
import pytest
import soundfile
from downloads import Imported, write_files

from ablatory.core import AudioFile, UserError
from ablatory.core.catalogue import load_person
from ablatory.core.lab import Lab
from helpers import DEMO

THREE = (
    "Ilse: Tell me all about the week that you have had.\nRavi: Bad.\nNora: He slept a lot.\nIlse: And?\nRavi: So.\n"
)
ASKING = "Ann: How was it?\nBo: Long and grey, with nothing in it to speak of.\nAnn: And then?\nBo: More of that.\n"
TALKATIVE = "Ann: Tell me all about the week that you have had.\nBo: Bad.\nAnn: Do go on with that.\nBo: No.\n"
MISLABELLED = "Participant: How was it?\nInterviewer: Long and grey.\n"


class Study:
    def __init__(self, workspace, folder):
        self.workspace, self.folder, self.lab = workspace, folder, Lab(workspace.folder)

    def load(self, text, **options):
        Imported(self.workspace, write_files(self.folder, {"a.txt": text}), **options)
        return self.now()

    def swap(self, speaker=None):
        self.lab.swap_roles("corpus", "a", speaker=speaker)
        return self.now()

    def now(self):
        (recording,) = load_person(self.lab.workspace, self.lab.corpus("corpus").id, "a").recordings
        return " ".join(turn.text for turn in recording.turns if turn.role == "participant"), recording.roles


@pytest.fixture
def study(workspace, tmp_path):
    return Study(workspace, tmp_path / "study")


@pytest.mark.parametrize("text", [MISLABELLED, MISLABELLED.replace("Interviewer", "Doctor")])
def test_given_roles_are_swapped_kept_and_swapped_back(study, text):
    assert study.load(text) == ("How was it?", "given")
    assert study.swap() == study.load(text) == ("Long and grey.", "swapped")
    assert study.swap() == study.load(text) == ("How was it?", "given")


def test_a_file_that_has_been_put_right_is_not_swapped_again(study):
    study.load(MISLABELLED)
    study.swap()
    assert study.load("Interviewer: How was it?\nParticipant: Long and grey.\n") == ("Long and grey.", "given")


def test_one_of_three_speakers_becomes_the_participant_alone(study):
    guess = study.load(THREE)
    assert study.swap() == ("He slept a lot.", "swapped")
    assert study.swap("ravi") == study.swap("Ravi") == study.load(THREE) == ("Bad. So.", "swapped")
    assert study.load(THREE.replace("Ravi", "R. Okafor").replace("So.", "So so.")) == ("Bad. So so.", "swapped")
    assert study.swap() == guess
    with pytest.raises(UserError, match="no speaker named 'Ida'; choose from Ilse, Nora"):
        study.swap("Ida")


def test_a_role_that_is_given_later_wins_over_a_swapped_guess(study):
    study.load(THREE)
    study.swap()
    roles = {"Ravi": "participant", "Ilse": "interviewer", "Nora": "ignore"}
    assert study.load(THREE, speakers=roles) == ("Bad. So.", "given")


def test_a_lone_speaker(study):
    study.load("It was long and grey.")
    with pytest.raises(UserError, match="nothing to swap"):
        study.swap()
    assert study.load("Interviewer: Long and grey.") == ("", "given")
    assert study.swap() == study.load("Interviewer: Long and grey.") == ("Long and grey.", "swapped")


def record(folder, number=1):
    """A raw recording in which the first speaker, on the left channel, talks most."""
    voice = np.asarray(AudioFile.inspect(DEMO / f"audio/d0{number}.opus").stream())
    samples = np.zeros((24 * 16000, 2))
    for channel, start, end in ((0, 0, 8), (1, 9, 12), (0, 13, 19), (1, 20, 23)):
        samples[start * 16000 : end * 16000, channel] = voice[start * 16000 : end * 16000]
    folder.mkdir(exist_ok=True)
    soundfile.write(folder / "a.wav", samples, 16000)


def import_raw(study):
    write_files(study.folder, {"b.txt": "Fine."})
    imported = Imported(study.workspace, study.folder, separator="channel", detector=None)
    (recording,) = imported.people["a"].recordings
    return recording.turns[0].role, recording.roles, "check the roles" in imported.problems("a")


@pytest.mark.parametrize(
    ("text", "roles"),
    [(TALKATIVE, "swapped"), (TALKATIVE.replace(".\nBo", "?\nBo"), "swapped"), (ASKING, "guessed")],
    ids=["guessed wrongly", "guessed rightly", "unlike the sound"],
)
def test_a_swapped_raw_recording_gains_a_transcript_without_times(study, text, roles):
    record(study.folder)
    assert import_raw(study) == ("participant", "guessed", False)
    study.swap()
    write_files(study.folder, {"a.txt": text})
    assert import_raw(study) == import_raw(study) == ("interviewer", roles, roles == "guessed")
    (study.folder / "a.txt").unlink()
    assert import_raw(study) == ("interviewer", "swapped", False)


def test_a_swap_belongs_to_its_recording_and_not_to_the_name(study):
    record(study.folder)
    import_raw(study)
    study.swap()
    record(study.folder, number=2)
    assert import_raw(study) == ("participant", "guessed", True)
    record(study.folder)
    assert import_raw(study) == ("interviewer", "swapped", False)
    assert study.swap()[1] == import_raw(study)[1] == "guessed"


def test_another_transcript_under_the_same_name_inherits_no_swap(study):
    study.load(TALKATIVE)
    study.swap()
    assert study.load("Cy: So.\nDi: All about was a long blur.\n") == ("All about was a long blur.", "guessed")


def test_a_swap_waits_for_an_absent_file_until_its_person_is_deleted(study):
    write_files(study.folder, {"b.txt": "Fine."})
    study.load(TALKATIVE)
    study.swap()
    (study.folder / "a.txt").unlink()
    for _ in range(2):
        options = str(Imported(study.workspace, study.folder).stored.options)
    assert not any(word in options for word in ("Ann", "Bo", "week"))
    assert study.load(TALKATIVE.replace("No.", "No, no.")) == ("Bad. No, no.", "swapped")
    digest = load_person(study.lab.workspace, study.lab.corpus("corpus").id, "a").recordings[0].digest
    study.load("Something else entirely.")
    assert digest in str(study.lab.corpus("corpus").options)
    study.lab.delete_participant("corpus", "a")
    assert digest not in str(study.lab.corpus("corpus").options)


def test_a_swap_stays_with_one_of_a_persons_recordings(study):
    second = TALKATIVE.replace("Bad.", "Better.")
    write_files(study.folder, {"labels.csv": "participant\na", "a_1.txt": TALKATIVE, "a_2.txt": second})
    Imported(study.workspace, study.folder)
    study.lab.swap_roles("corpus", "a", 1)
    (study.folder / "a_1.txt").unlink()
    assert [own.roles for own in Imported(study.workspace, study.folder).people["a"].recordings] == ["guessed"]
    again = Imported(study.workspace, write_files(study.folder, {"a_1.txt": TALKATIVE}))
    assert [own.roles for own in again.people["a"].recordings] == ["swapped", "guessed"]

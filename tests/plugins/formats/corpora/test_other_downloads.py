import pytest
from downloads import Imported, beep, kept_files, tarred, text, write_files, zipped

from ablatory.core import UserError
from helpers import DEMO, TINY_WHISPER


def taukadial(audio=lambda person, picture: beep(10 * person + picture)):
    def names(person):
        return [f"taukdial-{person:03}-{picture}.wav" for picture in (1, 2, 3)]

    def clips(split, person):
        return {f"TAUKADIAL-24/{split}/{name}": audio(person, at) for at, name in enumerate(names(person))}

    truth = text([["tkdname", "age", "sex", "mmse", "dx"], *([name, 70, "F", 24, "MCI"] for name in names(2))])
    tables = {
        "meta_test.csv": text([["tkdname", "age", "sex"], *([name, 81, "M"] for name in names(7))], ";"),
        "testgroundtruth.csv": text([["tkdname", "mmse", "dx"], *([name, 30, "NC"] for name in names(7))], ";"),
    }
    return clips("train", 2) | {"TAUKADIAL-24/train/groundtruth.csv": truth}, clips("test", 7), tables


@pytest.mark.parametrize("layout", ["packed", "unpacked", "both"])
def test_taukadial_is_read_by_person(workspace, tmp_path, layout):
    train, test, tables = taukadial()
    archives = {"TAUKADIAL-24-train.tgz": tarred(train), "TAUKADIAL-24-test.tgz": tarred(test)}
    files = tables | ({} if layout == "unpacked" else archives) | ({} if layout == "packed" else train | test)
    files |= {"languages.csv": "participant,language\n2,zh", "pictures/zh-2.png": b"picture"}
    corpus = Imported(workspace, write_files(tmp_path / "download", files), detector=None)
    assert (corpus.stored.format, corpus.stored.problems) == ("taukadial", [])
    assert corpus.labels() == {
        "002": {"mmse": 24, "mci": True, "age": 70, "sex": "female", "language": "zh"},
        "007": {"mmse": 30, "mci": False, "age": 81, "sex": "male"},
    }
    assert [person.split for person in corpus.people.values()] == ["train", "test"]
    assert corpus.turns("007") == [(0, 0.5, "participant", "")] * 3
    assert [bool(recording.image) for recording in corpus.people["002"].recordings] == [False, True, False]
    assert len(kept_files(workspace)) == (6 if layout == "packed" else 0)


def test_taukadial_hears_each_persons_language(workspace, tmp_path):
    _, test, tables = taukadial(lambda person, picture: (DEMO / f"audio/d0{picture + 1}.opus").read_bytes())
    (person,) = Imported(workspace, write_files(tmp_path / "d", test | tables), detector=TINY_WHISPER).people.values()
    assert (person.labels["language"], {recording.language for recording in person.recordings}) == ("en", {"en"})


@pytest.mark.parametrize("layout", ["folders", "parents", "zip"])
def test_eatd(workspace, tmp_path, layout):
    files = {}
    for seed, (folder, raw) in enumerate(
        {"train/3" if layout == "parents" else "t_3": 42, "validation/v_3": 43}.items()
    ):
        files |= {f"EATD-Corpus/{folder}/label.txt": str(raw), f"EATD-Corpus/{folder}/new_label.txt": str(raw * 1.25)}
        for answer in ("positive", "negative", "neutral"):
            stem = f"EATD-Corpus/{folder}/{answer}"
            files |= {f"{stem}.wav": b"", f"{stem}_out.wav": beep(seed), f"{stem}.txt": f"我很好 {answer}\n"}
    files["EATD-Corpus/validation/v_3/neutral_out.wav"] = beep(seconds=0)
    corpus = Imported(
        workspace, write_files(tmp_path / "d", {"EATD-Corpus.zip": zipped(files)} if layout == "zip" else files)
    )
    assert corpus.stored.format == "eatd"
    assert corpus.labels() == {"t_3": {"sds": 52.5, "depressed": False}, "v_3": {"sds": 53.75, "depressed": True}}
    assert [(p.split, len(p.recordings)) for p in corpus.people.values()] == [("train", 3), ("dev", 3)]
    assert corpus.turns("v_3")[-1] == (None, None, "participant", "我很好 neutral")
    assert corpus.turns("t_3")[0] == (0, 0.5, "participant", "我很好 positive")
    assert "neutral_out.wav" in corpus.problems("v_3")


def androids():
    stems = [
        "Interview-Task/audio/HC/01_CF56_1",
        "Interview-Task/audio/PT/01_PM40_X",
        "Reading-Task/audio/HC/01_CF56_1",
    ]
    files = {f"Androids-Corpus/{stem}.wav": beep(seed, 3) for seed, stem in enumerate(stems)}
    files["Androids-Corpus/Interview-Task/audio_clip/01_CF56_1/01_CF56_1_1.wav"] = beep()
    return files | {"Androids-Corpus/interview_timedata.csv": "\ufeff01_CF56_1,0.5,1,2,2.5,,\n"}


@pytest.mark.parametrize("packed", [True, False])
def test_androids(workspace, tmp_path, packed):
    folder = write_files(tmp_path / "d", {"Androids-Corpus.zip": zipped(androids())} if packed else androids())
    corpus = Imported(workspace, folder / "Androids-Corpus.zip" if packed else folder)
    assert corpus.stored.format == "androids"
    assert corpus.labels() == {
        "01_C": {"depressed": False, "sex": "female", "age": 56, "education": 1},
        "01_P": {"depressed": True, "sex": "male", "age": 40},
    }
    assert [recording.speech_spans for recording in corpus.people["01_C"].recordings] == [
        [(0.5, 1), (2, 2.5)],
        [(0, 3)],
    ]
    assert "interviewer is heard" in corpus.problems("01_P")
    assert list(Imported(workspace, folder, task="reading").people) == ["01_C"]


def test_a_path_in_no_format_is_refused(workspace, tmp_path):
    with pytest.raises(UserError, match="none of the known formats"):
        Imported(workspace, write_files(tmp_path / "d", {"paper.pdf": b""}))

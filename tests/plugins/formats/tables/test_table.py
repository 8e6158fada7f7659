import csv
import io
import random

import av
import numpy as np
import openpyxl
import pytest
from downloads import Imported, beep, wav, write_files

from ablatory.core import UserError
from ablatory.core.data import limits
from helpers import prepare, tone

ROWS = [
    ["participant", "text", "phq8", "sex", "weight", "group", "split"],
    ["007", 'Well, "so-so"; tired', 12, "F", 61.5, "clinic", "train"],
    ["p2", "two\nlines é", 0, "male", 80, "online", "dev"],
    ["p3", "<img src=x onerror=1> =1+1", "", "M", 70.25, "clinic", "test"],
]
CLEAN = {
    "007": ("train", ROWS[1][1], {"phq8": 12, "sex": "female", "weight": 61.5, "group": "clinic", "depressed": True}),
    "p2": ("dev", ROWS[2][1], {"phq8": 0, "sex": "male", "weight": 80, "group": "online", "depressed": False}),
    "p3": ("test", ROWS[3][1], {"sex": "male", "weight": 70.25, "group": "clinic"}),
}


@pytest.fixture
def study(workspace, tmp_path):
    def imported(table, files=None, **options):
        folder = write_files(tmp_path / "study", {"labels.csv": table, **(files or {})})
        return Imported(workspace, folder / "labels.csv", **options)

    return imported


def contents(corpus):
    return {person.id: (person.split, person.turns[0].text, person.labels) for person in corpus.people.values()}


@pytest.mark.parametrize("seed", range(30))
def test_however_a_spreadsheet_saves_a_table_it_reads_the_same(study, seed):
    choose = random.Random(seed).choice
    mark, case, pad = choose(".,"), choose([str.lower, str.upper, str.title]), choose([[], ["", ""]])
    order = random.Random(seed).sample(range(7), 7)
    body = [
        [str(c).replace(".", mark) if isinstance(c, float) else c for c in row[:-1]] + [case(row[-1])]
        for row in ROWS[1:]
    ]
    rows = [[row[at] for at in order] + pad for row in [list(map(case, ROWS[0])), *body[:: choose([1, -1])]]]
    rows.insert(2, choose([[], [""] * 7]))
    title = choose([[], [["Study 4, wave 1; final"], []], [["Participant", "list"]]])
    style = {"delimiter": choose(",;\t"), "lineterminator": choose(["\r\n", "\n"])}
    csv.writer(file := io.StringIO(), quoting=choose([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), **style).writerows(
        title + rows
    )
    assert contents(study(choose(["", "\ufeff"]) + file.getvalue())) == CLEAN


def test_a_workbook_reads_the_same(workspace, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Study 4"], [], *ROWS]:
        sheet.append(row)
    sheet["A4"].value, sheet["A4"].number_format = 7, "000"
    book.save(tmp_path / "study.xlsx")
    corpus = Imported(workspace, tmp_path / "study.xlsx")
    assert contents(corpus) == CLEAN
    assert "no phq8 label" in corpus.problems("p3")


@pytest.mark.parametrize(
    "table, cause",
    [
        ("participant,text,phq8\na,x,25", "Participant a has a phq8 of '25'"),
        ("participant,text,phq8\na,x,3\nb,y,twelve", "Participant b has a phq8 of 'twelve'"),
        ("participant,text,phq8\na,x,3\na,y,4", r"Participant a has more than one phq8 \(3 and 4\)"),
        ("participant,text,split\na,x,train\na,y,test", "Participant a has more than one split"),
        ("participant,text,split\na,x,holdout", "'holdout'"),
        ("participant,text,depressed\na,x,maybe", "'maybe'"),
        ("participant,text,weight\na,x,61,5", "Line 2 of labels.csv has '5' under no column"),
        ('participant,text,income\na,x,"1,234"', "'1,234' could be a decimal or a thousand"),
        ('participant,text\na,"open\nb,x', "quotation mark"),
        ("participant,text,age,Age\na,x,1,2", "two columns named 'age'"),
        ("participant,text\na,x\n,y", "Line 3 of labels.csv has no participant"),
        ("participant,text\nP1,x\np1,y", "'P1' and 'p1'"),
        ("participant,text\n7,x\n007,y", "'7' and '007'"),
        ("code,text\na,x", r"\(code, text\) is named participant"),
        ("code,group,words\na,patient,x\nb,control,y", r"\(code, group, words\) is named participant"),
        ("participant,phq8\na,3", "no audio, text or transcript column"),
        (bytes(range(32)) * 4, "does not hold text"),
        ("", "empty"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_by_name(workspace, study, table, cause):
    with pytest.raises(UserError, match=cause):
        study(table)
    assert not workspace.corpora.latest()


def test_doubtful_cells_are_listed(study):
    corpus = study("participant,text,dose,pay,weight,site\na,x,1.250,1 250,61,Rome\nb,y,900,80,62,rome\nc,z,,,?,Rome")
    assert corpus.labels()["b"] == {"dose": 900, "pay": 80, "weight": "62", "site": "Rome"}
    assert (corpus.labels()["a"]["dose"], corpus.labels()["a"]["pay"]) == (1.25, 1250)
    assert all(part in corpus.problems() for part in ("1.250 are read as decimals", "holds ? among", "letter case"))


def test_columns_can_be_mapped_and_other_names_are_listed(study):
    columns = {"Code": "participant", "score": "phq8", "Notes": "ignore"}
    corpus = study("Code,File,Score,Gender,Notes\na,a.wav,3,f,hm", {"a.wav": beep()}, columns=columns)
    assert corpus.labels() == {"a": {"phq8": 3, "sex": "female", "depressed": False}}
    assert corpus.problems() == "The column 'File' is read as audio. The column 'Gender' is read as sex."


def test_audio_is_found_by_path_or_bare_name_and_never_guessed(study):
    files = {f"deep/{name}.wav": beep(seed) for seed, name in enumerate(["a", "b", "C", "one/d", "two/d"])}
    corpus = study("participant,audio\na,deep\\a.wav\nb,b.wav\nc,c\nd,d.wav\ne,other/a.wav", files)
    assert [person.recordings[0].audio.path[-5:] for person in corpus.people.values()] == ["a.wav", "b.wav", "C.wav"]
    assert "could be any of" in corpus.problems("d") and "no file 'other/a.wav'" in corpus.problems("e")


@pytest.mark.parametrize("broken", [b"", b"RIFF and then nonsense" * 9])
def test_one_broken_file_among_ten_is_listed_and_the_rest_keep_their_labels(study, broken):
    files = {f"{at}.wav": broken if at == 4 else beep(at, 0.1 * (at + 1)) for at in range(10)}
    corpus = study("participant,audio,phq8\n" + "".join(f"p{at},{at}.wav,{at}\n" for at in range(10)), files)
    found = [(p.labels["phq8"], round(p.recordings[0].audio.seconds * 10) - 1) for p in corpus.people.values()]
    assert found == [(at, at) for at in range(10) if at != 4]
    assert "4.wav" in corpus.problems("p4")


def test_files_are_matched_to_a_table_of_labels_by_their_names(workspace, tmp_path):
    files = {
        "p1.wav": beep(1),
        "texts/p1.txt": "hello",
        "p10_a.wav": beep(2),
        "p10_b.wav": beep(3),
        "p2/x.wav": beep(4),
    }
    files |= {"scores.csv": "Subject ID,phq8\np1,1\np10,2\np2,3\np3,4", "stray.wav": beep(5), "README.txt": "About"}
    corpus = Imported(workspace, write_files(tmp_path / "study", files))
    assert {person.id: len(person.recordings) for person in corpus.people.values()} == {"p1": 1, "p10": 2, "p2": 1}
    assert corpus.turns("p1") == [(0, 0.5, "participant", "hello")]
    assert corpus.problems().endswith("not read: stray.wav.") and "no recording" in corpus.problems("p3")


def encoded(path, codec, rate, layout, video=False):
    samples = np.sin(2 * np.pi * 440 * np.arange(2 * rate) / rate).astype(np.float32) / 3
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mpeg4", rate=1, width=32, height=32) if video else None
        sound = container.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.tile(samples, (sound.channels, 1)), format="fltp", layout=layout)
        frame.sample_rate, frame.pts = rate, 0
        pictures = [*picture.encode(av.VideoFrame(32, 32, "yuv420p")), *picture.encode()] if picture else []
        container.mux([*pictures, *sound.encode(frame), *sound.encode()])


@pytest.mark.parametrize(
    "name, codec, rate, layout",
    [
        ("a.wav", "pcm_s24le", 96000, "5.1"),
        ("a.flac", "flac", 8000, "mono"),
        ("a.mp3", "libmp3lame", 44100, "stereo"),
        ("a.m4a", "aac", 22050, "mono"),
        ("a.opus", "libopus", 48000, "stereo"),
        ("a.mp4", "aac", 48000, "stereo"),
        ("a.mkv", "flac", 32000, "mono"),
    ],
)
def test_any_container_rate_and_channel_count_gives_the_same_sound(workspace, tmp_path, name, codec, rate, layout):
    encoded(tmp_path / name, codec, rate, layout, video=name.endswith((".mp4", ".mkv")))
    (recording,) = Imported(workspace, tmp_path / name).people["a"].recordings
    speech = recording.speech()
    assert (recording.audio.seconds, len(speech) / 16000) == pytest.approx((2, 2), abs=0.06)
    assert np.abs(np.fft.rfft(speech, 16000)).argmax() == 440


def test_inputs_past_the_limits_refuse_the_import(study, monkeypatch):
    seven_hours = wav(tone(1, 7 * 3600 * 10 / 16000), rate=10)
    with pytest.raises(UserError, match=r"b\.wav lasts more than 6 hours"):
        study("participant,audio\na,a.wav\nb,b.wav", {"a.wav": beep(), "b.wav": seven_hours})
    for limit, cause in (("ROWS", "rows"), ("TEXT_BYTES", "MB"), ("MEDIA_BYTES", "MB"), ("FILES", "files")):
        with monkeypatch.context() as patch, pytest.raises(UserError, match=f"{cause}.* limit"):
            patch.setattr(limits, limit, 1)
            study("participant,audio\na,a")


@pytest.mark.parametrize("column, recipe, lack", [("text", "mel-linear", "audio"), ("audio", "tfidf", "text")])
def test_a_recipe_that_needs_what_the_corpus_lacks_is_refused(workspace, study, column, recipe, lack):
    rows = "".join(f"p{at},{at}.wav,{at}\n" for at in range(10))
    study(f"participant,{column},phq8\n{rows}", {f"{at}.wav": beep(at) for at in range(10)}, columns={column: column})
    with pytest.raises(UserError, match=f"needs .*{lack}.* has none"):
        prepare(workspace, recipe, "corpus", {"transcriber": None})


def test_rows_that_sum_up_the_others_are_nobody(study):
    corpus = study("participant,text,score\nSum,I am fine,2\np2,I am not,4\nTotal,,6\nMean,,3\n")
    assert corpus.labels() == {"Sum": {"score": 2}, "p2": {"score": 4}}
    assert "Line 4 (Total) sums up the others" in corpus.problems(None)

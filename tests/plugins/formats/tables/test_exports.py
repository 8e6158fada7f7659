"""Tables as survey programs, statistical packages and spreadsheets export them."""

import csv
import io
import random
import re
import tracemalloc
import zipfile
from functools import partial

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from downloads import Imported, write_files

from ablatory.core import UserError, catalogue

OPTIONS = ["Not at all", "Several days", "More than half the days", "Nearly every day"]
SAID = ["The garden keeps me busy most days.", "I rang my aunt and we talked for hours."]


@pytest.fixture
def read(workspace, tmp_path):
    def imported(table, name="study.csv", files=None, **options):
        return Imported(workspace, write_files(tmp_path / "in", {name: table, **(files or {})}) / name, **options)

    return imported


def delimited(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(rows, edit=lambda part: part):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), edit(old.read(name)) if "worksheets/" in name else old.read(name))
    return edited.getvalue()


def said(corpus):
    return {one.id: ([turn.text for turn in one.turns], one.labels) for one in corpus.people.values()}


REDCAP = """study,redcap_event_name,redcap_survey_identifier,age,entry_complete,mood_timestamp,gad7,text,mood_complete
8,enrolment_arm_1,,71,2,,,,
8,baseline_arm_1,,,,2026-01-02 10:00,11,one,2
8,month_3_arm_1,,,,2026-04-02 10:00,UNK,two,1
8,month_12_arm_1,,,,2027-01-02 10:00,4,three,2
"""
REDCAP_LABELS = """Study number,Event Name,Age,Complete?,Survey Timestamp,GAD-7 total,Text,Complete?,GAD-7 total
8,Enrolment,71,Complete,,,,,
8,Baseline,,,2026-01-02 10:00,11,one,Complete,
8,Month 3,,,2026-04-02 10:00,Unknown (UNK),two,Unverified,
8,Month 12,,,2027-01-02 10:00,,three,Complete,4
"""


@pytest.mark.parametrize("table", [REDCAP, REDCAP_LABELS])
def test_redcaps_events_are_visits_with_their_own_scores(read, table):
    visits = sorted(read(table).people.values(), key=lambda visit: visit.place)
    assert [(visit.id[0], visit.turns[0].text, visit.labels) for visit in visits] == [
        ("8", "one", {"gad7": 11, "age": 71}),
        ("8", "two", {"age": 71}),
        ("8", "three", {"gad7": 4, "age": 71}),
    ]


def test_the_instances_of_a_repeating_form_are_visits_where_they_hold_the_recording(read):
    corpus = read(
        "record_id,redcap_repeat_instrument,redcap_repeat_instance,code,age,drug,text,gad7\n"
        "1,,,k9,50,,,\n1,drugs,1,,,lithium,,\n1,drugs,2,,,aspirin,,\n1,diary,1,,,,one,\n1,diary,2,,,,two,\n"
        "1,mood,1,,,,,3\n1,mood,2,,,,,9\n",
        columns={"code": "participant"},
    )
    assert said(corpus) == {
        "k9 @ instance #1": (["one"], {"age": 50, "gad7": 3}),
        "k9 @ instance #2": (["two"], {"age": 50, "gad7": 9}),
    }
    assert "are not read: drug." in corpus.problems() and "paired by number" in corpus.problems()


def test_a_repeating_form_of_other_things_makes_no_visits_and_several_scores_are_refused(read):
    table = "record_id,redcap_repeat_instrument,redcap_repeat_instance,text,{}\n1,,,one,\n1,more,1,,3\n1,more,2,,5\n"
    assert said(read(table.format("dose"))) == {"1": (["one"], {})}
    with pytest.raises(UserError, match="more than one gad7"):
        read(table.format("gad7"))


def qualtrics(ids=True):
    names = ["StartDate", "Status", "IPAddress", "Finished", "ResponseId", "Q1", "Q2", "Q3", "Q3", "Q4_First Click"]
    questions = [
        "Start Date",
        "Response Type",
        "IP Address",
        "Finished",
        "Response ID",
        "Age",
        "Text",
        "A\nb",
        "C",
        "T",
    ]
    return [
        names,
        questions,
        *[[f'{{"ImportId":"{name}"}}' for name in names]] * ids,
        ["2026-05-01", "Survey Preview", "", "True", "R_0", 1, "test", 1, 1, 0.2],
        ["2026-05-02", "IP Address", "192.0.2.1", "True", "R_1", 30, SAID[0], 2, 5, 1.5],
        ["2026-05-03", "IP Address", "192.0.2.2", "False", "R_2", -99, SAID[1], 3, 4, 2.5],
    ]


@pytest.mark.parametrize(
    "name, content",
    [
        ("survey.csv", delimited(qualtrics())),
        ("survey.tsv", delimited(qualtrics(), "\t").encode("utf-16")),
        ("survey.xlsx", workbook(qualtrics(ids=False))),
    ],
    ids=["csv", "tsv", "xlsx"],
)
def test_qualtrics_gives_the_answers_and_nothing_else(read, name, content):
    assert said(corpus := read(content, name)) == {
        "R_1": ([SAID[0]], {"age": 30, "q3": 2, "q3 (2)": 5}),
        "R_2": ([SAID[1]], {"q3": 3, "q3 (2)": 4}),
    }
    assert "previews, tests or spam (1)" in corpus.problems() and "IPAddress" in corpus.problems()


def test_someone_who_may_have_answered_a_survey_twice_is_asked_about(read):
    rows = [[*row, cell] for row, cell in zip(qualtrics(), ["Q5", "Your study code", "", "", "k1", "k1"], strict=True)]
    with pytest.raises(UserError, match="is named participant"):
        read(delimited(rows))


def package(folder, suffix):
    frame = pd.DataFrame({"v1": ["é1", "b2", "c3"], "text": ["x", "y", "z"], "sex": [2, 1, 2], "pain": [1.5, 7, 0.1]})
    frame = frame.assign(madrs=[31, 98, 4], arm=[0, 1, 1], **{f"gad7_{n}": [1, 2, 4] for n in range(1, 8)})
    words = {"sex": {1: "Male", 2: "Female"}, "arm": {0: "waiting", 1: "therapy"}, "pain": {7: "Refused"}}
    words |= {f"gad7_{n}": dict(enumerate(OPTIONS, 1)) for n in range(1, 8)}
    about = {"column_labels": {"v1": "Participant ID"}, "variable_value_labels": words}
    if suffix == ".dta":
        frame["madrs"] = [31, "r", 4]
        pyreadstat.write_dta(frame, folder / "made", missing_user_values={"madrs": ["r"]}, **about)
    else:
        missing = {"madrs": [{"lo": 90, "hi": 99}]}
        pyreadstat.write_sav(frame, folder / "made", compress=suffix == ".zsav", missing_ranges=missing, **about)
    # Without the time of writing, the fuzz is the same at every run.
    made, stamp = (folder / "made").read_bytes(), rb"\d\d \w{3} (\d{4} \d\d|\d{4}:\d\d):\d\d"
    return re.sub(stamp, b"02 Mar 2026 10:00" if suffix == ".dta" else b"02 Mar 2610:00:00", made, count=1)


@pytest.mark.parametrize("suffix", [".sav", ".zsav", ".dta"])
def test_spss_and_stata_files_say_what_is_missing_and_what_their_codes_mean(read, tmp_path, suffix):
    labels = read(package(tmp_path, suffix), f"study{suffix}").labels()
    assert {one: {k: v for k, v in own.items() if "_" not in k} for one, own in labels.items()} == {
        "é1": {"sex": "female", "pain": 1.5, "madrs": 31, "arm": "waiting", "gad7": 0},
        "b2": {"sex": "male", "arm": "therapy", "gad7": 7},
        "c3": {"sex": "female", "pain": 0.1, "madrs": 4, "arm": "therapy", "gad7": 21},
    }


@pytest.mark.parametrize("error", ["#NULL!", "#DIV/0!", "#NAME?", "#WERT!", "#¡VALOR!", "#ДЕЛ/0!", "#N/A", "Err:502"])
def test_an_error_is_neither_a_value_nor_speech(read, error):
    corpus = read(f"participant,text,gad7,bmi\na,x,{error},20.5\nb,y,2,{error}\nc,{error},1,1")
    assert corpus.labels() == {"a": {"bmi": 20.5}, "b": {"gad7": 2}}
    assert f"In the column bmi, {error} is read as missing" in corpus.problems()


@pytest.mark.parametrize("saved, values", [((b"", b""), []), ((b"0", b"0"), []), ((b"0", b"6"), [0, 6])])
def test_a_formula_gives_its_saved_value_or_is_listed(read, saved, values):
    results = iter(saved)
    rows = [["participant", "text", "twice"], ["a", "x", "=2*0"], ["b", "y", "=2*3"]]
    content = workbook(rows, lambda part: re.sub(rb"<v ?/>|<v></v>", lambda _: b"<v>%s</v>" % next(results), part))
    corpus = read(content, "study.xlsx")
    assert [own["twice"] for own in corpus.labels().values() if own] == values
    assert ("twice has formulas with no saved value (2)" in corpus.problems()) == (not values)


def items(names, *people):
    return delimited([["participant", "text", *names], *([f"p{n}", "x", *own] for n, own in enumerate(people))])


@pytest.mark.parametrize("spell", [str, str.upper, "1 - {}".format, "{} (4)".format])
@pytest.mark.parametrize("stem", ["phq", "PHQ9_", "phq9_q", "PHQ-9 item 0"])
def test_answers_in_words_are_scored_and_added_up(read, stem, spell):
    answers = [spell(OPTIONS[n]) for n in (3, 0, 1, 2, 2, 0, 1, 3, 1)]
    corpus = read(items([f"{stem}{n}" for n in range(1, 10)], answers, ["Prefer not to say", *answers[1:]]))
    first, second = corpus.labels().values()
    assert (first["phq9"], first["phq9_interest"], first["depressed"], "phq8" in first) == (13, 3, True, False)
    assert second.keys().isdisjoint({"phq9", "phq9_interest", "depressed"})


def test_answers_that_may_count_from_one_are_asked_about(read):
    names = [f"gad7_{n}" for n in range(1, 8)]
    for table in (items(names, [1, 1, 2, 4, 1, 1, 1]), items(names, *[[1, 1, 2, 3, 1, 1, 2]] * 6)):
        with pytest.raises(UserError, match="lowest_answer=1"):
            read(table)
    assert [read(table, lowest_answer=lowest).labels()["p0"]["gad7"] for lowest in (1, 0)] == [4, 11]
    with pytest.raises(UserError, match="holds 'Often'; write one of Not at all"):
        read(items(names, ["Often"] * 7))


def test_an_id_that_lost_its_zeros_finds_its_files(read):
    files = {"0031_week1.txt": "one", "0031_week2.txt": "two", "0310.txt": "three"}
    corpus = read(workbook([["id", "visit"], [31, "week 1"], [31, "week 2"], [310, "week 1"]]), "study.xlsx", files)
    assert {one: own[0] for one, own in said(corpus).items()} == {
        "31 @ week 1": ["one"],
        "31 @ week 2": ["two"],
        "310 @ week 1": ["three"],
    }
    with pytest.raises(UserError, match="rounded the ID"):
        read("participant,text\n2.02603E+11,x")


def test_a_txt_file_is_a_table_only_if_it_lists_people(workspace, tmp_path):
    files = {"scores.txt": "Subject\tGAD7\nk1\t6\n", "k1.txt": f"Participant\t{SAID[0]}\nInterviewer\tAnd then?\n"}
    folder = write_files(tmp_path / "in", files)
    for path in (folder, folder / "scores.txt"):
        assert Imported(workspace, path).labels() == {"k1": {"gad7": 6}}
    assert Imported(workspace, folder / "k1.txt", "alone").stored.format == "folder"


def test_texts_with_no_ids_are_one_person_each_in_any_order(read):
    rows = [[SAID[0], 3], [SAID[1], 8], [SAID[1], 5]]
    first, second = (said(read(delimited([["Response", "gad7"], *rows[::way]]))) for way in (1, -1))
    assert first == second and sorted(labels["gad7"] for _, labels in first.values()) == [3, 5, 8]
    with pytest.raises(UserError, match="if 'who' is not"):
        read("who,text\nk1,x\nk1,y\nk2,z")
    assert len(read("who,text\nk1,x\nk1,y\nk2,z", columns={"who": "ignore"}).people) == 3


def column(name, *values):
    return items([name], *([value] for value in values))


@pytest.mark.parametrize(
    "name, values",
    [
        ("age", [999, 80, 23]),
        ("kids", [-9, 0, 3]),
        ("change", [-999, -4, 6]),
        ("site", [-99, "Ulm"]),
        ("moca", [88, 3]),
    ],
)
def test_a_likely_code_for_missing_is_asked_about(read, name, values):
    with pytest.raises(UserError, match=f"{name} holds {values[0]}, .*say which codes mean missing"):
        read(column(name, *values))
    for where in (name.upper(), "*"):
        labels = read(column(name, *values), missing={where: [f"{values[0]}.0"]}).labels()
        assert [own.get(name) for own in labels.values()] == [None, *values[1:]]


def test_values_that_only_look_like_codes_are_kept(read):
    for values in ([99, 71, 85], [-9, -12, 4], [88, 52, 61], [999, 1200, 640], [-1, 0, 1]):
        assert [own["x"] for own in read(column("x", *values)).labels().values()] == values
    assert read(column("x", 999, 3), missing={"x": ["none"]}).labels()["p0"] == {"x": 999}


@pytest.mark.parametrize("cells", ["1,5;12.500;1.250.000,5", "1.5;12,500;1,250,000.5"])
def test_the_tables_decimal_mark_tells_thousands_from_decimals(read, cells):
    assert read(f"id;text;a;b;c\np;x;{cells}").labels() == {"p": {"a": 1.5, "b": 12500, "c": 1250000.5}}


def test_a_named_encoding_replaces_the_one_that_was_found(read):
    files = {"a.txt": "Ørsted".encode("cp865"), "b.txt": "Ørsted"}
    corpus = read("participant,gad7\na,1\nb,2", files=files, encodings={"*": "utf-8", "a.txt": "cp865"})
    assert [words for words, _ in said(corpus).values()] == [["Ørsted"]] * 2
    assert "older encoding (1) were read as cp865" in corpus.problems()


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(content) + 1), chance.randrange(len(content) + 1)
        marks = [b'"', b",", b"\t", b"\n", b"\0", b"-99", b"9" * 400, b"1e99", b"#REF!", b"\xff\xff\xff\x7f", b" @ "]
        piece = chance.choice([b"", chance.randbytes(1), content[other : other + 30], chance.choice(marks)])
        content[at : at + chance.choice([0, len(piece), len(piece), 9])] = piece
    return bytes(content[: chance.choice([None] * 9 + [chance.randrange(len(content) + 1)])])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["redcap.csv", "labels.csv", "survey.tsv", "items.txt", "a.xlsx", "a.sav", "a.dta"])
def test_a_damaged_table_is_read_or_refused_in_a_sentence(workspace, tmp_path, kind):
    path, refused = tmp_path / kind, 0
    texts = {
        "redcap.csv": REDCAP.replace("survey_identifier", "repeat_instance").replace("1,,,,2", "1,2,,,2"),
        "labels.csv": REDCAP_LABELS,
        "survey.tsv": delimited(qualtrics(), "\t"),
        "items.txt": items([f"gad{n}" for n in range(1, 8)], OPTIONS + OPTIONS[1:], [0, 1, 2, 3, 0, 1, 2]),
    }
    whole = package(tmp_path, path.suffix) if path.suffix in (".sav", ".dta") else texts.get(kind, "").encode()
    rows = [*qualtrics(), ["=1+1"]]
    # The first two crash the library that reads SPSS files, which takes a process each time.
    for seed in (13, 88, *range(4 if path.suffix in (".sav", ".dta") else 100)):
        chance = random.Random(seed)
        path.write_bytes(damaged(whole, chance) if whole else workbook(rows, partial(damaged, chance=chance)))
        try:
            catalogue.read_corpus(workspace, path, "table")
        except UserError as error:
            refused += 1
            assert str(error).endswith(".") and len(str(error)) < 2000
        # The first rounds load the libraries.
        if seed == 1:
            tracemalloc.start()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert refused and peak < 50e6


@pytest.mark.parametrize(
    "table, missing, values",
    [
        (column("region", "NA", "EU", "APAC"), {}, ["NA", "EU", "APAC"]),
        (column("region", "NA", "EU"), {"region": ["NA"]}, [None, "EU"]),
        (column("arm", "NA", "HC"), {}, [None, "HC"]),
        (column("arm", "NA", "waiting", "#N/A"), {"arm": ["none"]}, ["NA", "waiting", None]),
        (column("weight", "NA", 999, 70), {"weight": ["999"]}, [None, None, 70]),
        (items(["country", "age"], ["NA", "NA"], ["DE", "NA"]), {}, [None, "DE"]),
    ],
)
def test_na_is_a_value_among_places_or_where_the_user_says_so(read, table, missing, values):
    assert [next(iter(own.values()), None) for own in read(table, missing=missing).labels().values()] == values


@pytest.mark.parametrize(
    "suffix, value, forms",
    [(".sav", 13_989_974_400.0, ["QYR8", "MOYR8", "WKYR10", "EDATE10"]), (".dta", 24146.0, ["%tdDD/NN/CCYY", "%-td"])],
)
def test_a_date_in_any_format_is_a_date(read, tmp_path, suffix, value, forms):
    named = {f"d{n}": form for n, form in enumerate(forms)}
    frame = pd.DataFrame({"id": ["a"], "text": ["x"], **{name: [value] for name in named}})
    (pyreadstat.write_sav if suffix == ".sav" else pyreadstat.write_dta)(frame, tmp_path / "d", variable_format=named)
    assert read((tmp_path / "d").read_bytes(), f"study{suffix}").labels() == {"a": dict.fromkeys(named, "2026-02-09")}


def test_names_and_contact_details_are_left_out_unless_they_are_asked_for(read, workspace, tmp_path):
    personal = {"first_name": "Ida", "Last Name": "Brandt", "telephone_1": 5550100123, "q7": "ida@example.org"}
    personal |= {"q8": "(555) 010-0123", "Street, City": "4 Mill Lane, Ulm", "What is your name?": "Ida B."}
    kept = {"drug_name": "lithium", "phone": "yes", "phone_minutes": 40, "income": 1250000, "name": 3}
    table = delimited([["record_id", "text", *personal, *kept], [1, "x", *personal.values(), *kept.values()]])
    assert (corpus := read(table)).labels() == {"1": kept}
    assert all(name in corpus.problems() for name in personal) and "Ida" not in corpus.problems()
    assert read(table, columns={"q7": "mail"}).labels()["1"]["mail"] == "ida@example.org"
    with pytest.raises(UserError, match="if 'Name' is not"):
        catalogue.read_corpus(workspace, write_files(tmp_path, {"a.csv": "Name,text\nIda,x\nIda,y"}) / "a.csv")


@pytest.mark.parametrize(
    "own",
    [
        "Response ID,Date submitted,Last page,Start language,Seed,Date started,Text,PHQ-8 total",
        "id,submitdate,lastpage,startlanguage,seed,startdate,text,phq8",
        "id. Response ID,submitdate. Date,lastpage. Page,startlanguage. Language,seed. Seed,startdate. Date,Q1. Text,"
        "Q2. PHQ-8 total",
        "Antwort ID,Datum Abgeschickt,Letzte Seite,Start-Sprache,Zufallsstartwert,Datum gestartet,Text,PHQ-8 total",
    ],
)
def test_limesurvey_gives_the_answers_whatever_its_headings_are(read, own):
    rows = [f"{n},2026-03-04 10:02:11,2,en,41000{n}7,2026-03-04 10:00:00,{SAID[n]},{4 + n},1,2,9,4" for n in (0, 1)]
    assert said(read("\n".join([f"{own},Why?,Why?,Total time,Q1Time", *rows]))) == {
        str(n): ([SAID[n]], {"phq8": 4 + n, "depressed": False, "why?": 1, "why? (2)": 2}) for n in (0, 1)
    }

from datetime import date

import pytest
from simulated import simulated_rows, simulated_study

from ablatory.core import RowIndex, UserError
from ablatory.core.catalogue import import_corpus, load_people
from ablatory.core.data.visits import by_person, visit_of
from helpers import write_table


@pytest.fixture
def read(workspace, tmp_path):
    def read(header, *lines, **options):
        rows = [dict(zip(header.split(","), line.split(","), strict=True)) for line in lines]
        table = write_table(tmp_path / "t" / "labels.csv", rows)
        corpus = import_corpus(workspace, table, "c", None, options, approve=lambda _: True)
        people = by_person(load_people(workspace, corpus.id))
        return people, " ".join(problem["message"] for problem in corpus.problems)

    return read


@pytest.mark.parametrize("dates", [False, True])
def test_a_workbook_with_a_row_for_each_visit_imports_as_it_is(workspace, tmp_path, dates):
    corpus = import_corpus(workspace, simulated_study(tmp_path, people=6, audio=True, dates=dates), "study")
    people = by_person(load_people(workspace, corpus.id))
    found = [(person, v.labels["phq8"], v.labels["age"], v.turns[0].text) for person in people for v in people[person]]
    assert found == [(row["participant"], row["phq8"], row["age"], row["text"]) for row in simulated_rows(people=6)]
    names = ["2026-01-05", "2026-02-02", "2026-03-02"] if dates else ["baseline", "week 4", "week 12"]
    assert [visit_of(visit.id) for visit in people["s000"]] == names


@pytest.mark.parametrize(
    "ordered",
    [
        ("1", "2", "10"),
        ("V1", "V2", "V10"),
        ("Screening", "Baseline", "4 weeks"),
        ("baseline_arm_1", "week_4_arm_1", "week_12_arm_1"),
        ("day -7", "day 0", "day 7"),
    ],
)
def test_visits_are_ordered_by_their_numbers_or_dates(read, ordered):
    people, problems = read("participant,visit,text", *(f"a,{ordered[at]},hello" for at in (2, 0, 1)))
    assert tuple(visit_of(visit.id) for visit in people["a"]) == ordered
    assert "order" not in problems


@pytest.mark.parametrize("form", ["%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y", "%B %d %Y", "%Y/%m/%d %H:%M", "serial"])
def test_dates_are_the_same_in_any_spelling(read, tmp_path, form):
    days = {date(2026, 2, 2): 46055, date(2025, 12, 28): 46019, date(2026, 1, 3): 46025}
    cells = [str(serial) if form == "serial" else f"{day:{form}}" for day, serial in days.items()]
    people, _ = read("participant,date,next_date,text", *(f"a,{cell},{cell},hello" for cell in cells))
    expected = [(f"a @ {day}", str(day)) for day in sorted(days)]
    assert [(visit.id, visit.labels["next_date"]) for visit in people["a"]] == expected
    if form != "serial":
        features = RowIndex("features.csv", ["id", "date"], [{"id": "a", "date": cell} for cell in cells])
        assert [features.rows_of(visit) for visit in people["a"]] == [[1], [2], [0]]


@pytest.mark.parametrize("names", [("pre", "post"), ("week 6", "month 3"), ("03/04/2026", "04/03/2026")])
def test_names_that_settle_no_order_are_taken_as_they_come_and_that_is_said(read, names):
    people, problems = read("participant,visit,text", *(f"a,{name},hello" for name in names))
    assert tuple(visit_of(visit.id) for visit in people["a"]) == names
    assert "as their rows come" in problems


def test_a_persons_labels_reach_all_their_visits_and_a_visits_do_not(read):
    people, problems = read(
        "participant,visit,text,phq8,dose,arm,sex,split",
        *("a,1,one,12,5,drug,,train", "a,2,two,,,,,", "a,,,,,,f,", "b,1,one,3,5,,m,dev", "b,2,two,3,10,,,"),
    )
    assert [(visit.labels, visit.split) for visit in people["a"]] == [
        ({"phq8": 12, "depressed": True, "dose": 5, "arm": "drug", "sex": "female"}, "train"),
        ({"arm": "drug", "sex": "female"}, "train"),
    ]
    assert "taken for all their visits" in problems


@pytest.mark.parametrize(
    ("header", "lines", "message"),
    [
        ("participant,text,phq8", ["a,one,3", "a,two,9"], "add a column visit"),
        ("participant,visit,text,phq8", ["a,1,one,3", "a,1.0,two,9", "a,2,two,9"], "a @ 1 has more than one phq8"),
        ("participant,visit,text,split", ["a,1,one,train", "a,2,two,test"], "more than one split"),
        ("participant,visit,text", ["a,1,one", "a,2,two", "a,,three"], "has a recording and no visit"),
        ("participant,text", ["a @ 1,one"], "reads as a visit"),
    ],
)
def test_what_cannot_be_settled_is_refused_with_its_remedy(read, header, lines, message):
    with pytest.raises(UserError, match=message):
        read(header, *lines)


def test_where_nobody_has_two_visits_the_column_stays_a_label(read):
    people, _ = read("participant,visit,session,text,phq8", "a,1,x,one,3", "a,1,x,two,3", "b,2,y,three,9")
    assert [
        (one.id, one.labels["visit"], one.labels["session"], len(one.recordings)) for (one,) in people.values()
    ] == [
        ("a", 1, "x", 2),
        ("b", 2, "y", 1),
    ]


def test_a_column_of_another_name_is_recognised_or_chosen(read):
    people, problems = read("record_id,redcap_event_name,text", "1,baseline_arm_1,one", "1,week_4_arm_1,two")
    assert len(people["1"]) == 2 and "'redcap_event_name' is read as visit" in problems
    people, _ = read("participant,Termin,text", "a,1,one", "a,2,two", columns={"Termin": "visit"})
    assert [visit.id for visit in people["a"]] == ["a @ 1", "a @ 2"]


def test_files_beside_the_table_go_to_the_visit_that_they_name(read, tmp_path):
    files = {"p1_visit1.txt": "one", "p1_visit02.txt": "two", "p2/v2/talk.txt": "three", "p2_extra.txt": "four"}
    for name, text in files.items():
        (tmp_path / "t" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "t" / name).write_text(text)
    people, problems = read("participant,visit,phq8", "p1,1,3", "p1,2,4", "p2,1,5", "p2,2,6")
    said = {visit.id: visit.turns[0].text for own in people.values() for visit in own}
    assert said == {"p1 @ 1": "one", "p1 @ 2": "two", "p2 @ 2": "three"}
    assert "p2_extra.txt names no single one" in problems

"""Markers against the target, and tables of features, which get the same treatment."""

import numpy as np
import pandas
import pytest
import statsmodels.formula.api as models
from statsmodels.stats.multitest import multipletests

from ablatory.core import UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from helpers import planted_rows, work_in_this_process, write_table

MARKERS = ["signal", "aged", "gappy"]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    return Lab(tmp_path / "workspace")


def study(lab, folder, visits=1, people=48):
    """`signal` follows the score, and `aged` only seems to, through age."""
    random, rows = np.random.default_rng(0), []
    for person in range(people):
        age, own = int(random.integers(20, 80)), random.normal()
        for visit in range(visits if person % 5 else 1):
            score = int(np.clip(age / 4 + random.normal(-3, 3), 0, 24))
            rows.append(
                {"participant": f"{person:03}", **({"visit": f"week {visit}"} if visits > 1 else {})}
                | {"text": f"word{person} again{visit}", "phq8": score, "age": age, "site": "abc"[person % 3]}
                | {"group": "xyz"[person // 2 % 3], "split": "test" if person < 6 else "train"}
                | {"signal": score / 3 + own + random.normal(), "aged": age / 10 + random.normal(0, 0.5)}
                | {"gappy": random.normal() if person % 7 else np.nan}
            )
    frame = pandas.DataFrame(rows)
    frame.drop(columns=MARKERS).to_csv(folder / "labels.csv", index=False)
    import_corpus(lab.workspace, folder / "labels.csv", "study")
    table = frame[["participant", *["visit"] * (visits > 1), *MARKERS]]
    table.to_csv(folder / "features.csv", index=False)
    return frame, table


def run_on(lab, file, changes=None):
    return lab.run("feature-table", "study", {"model.encoder.file": str(file), "folds": 2} | (changes or {}))


@pytest.mark.slow
@pytest.mark.parametrize("visits", [1, 3])
@pytest.mark.parametrize("target", ["phq8", "group"])
def test_slopes_intervals_and_corrections_are_statsmodels_without_the_test_split(lab, tmp_path, visits, target):
    frame, _ = study(lab, tmp_path, visits)
    run = run_on(lab, tmp_path / "features.csv", {"protocol": "official", "target": target})
    ours, expected = lab.markers(run, ["age", "site"]).sort_values(["marker", "group"]), []
    for marker in sorted(MARKERS):
        used = frame[frame.split != "test"].dropna(subset=marker)
        clusters = {"cov_type": "cluster", "cov_kwds": {"groups": used.participant.astype(int)}}
        fit = models.ols(f"{marker} ~ {target} + age + site", used).fit(
            use_t=True, **(clusters if visits > 1 else {"cov_type": "HC3"})
        )
        for term in (term for term in fit.params.index if term.startswith(target)):
            expected.append(
                [fit.params[term], *fit.conf_int().loc[term], fit.pvalues[term], used.participant.nunique()]
            )
    assert ours[["value", "low", "high", "p_uncorrected", "people"]].to_numpy() == pytest.approx(np.array(expected))
    assert ours.p.to_numpy() == pytest.approx(multipletests(np.array(expected)[:, 3], method="holm")[1])


def test_a_covariate_explains_away_a_marker_that_only_follows_it(lab, tmp_path):
    study(lab, tmp_path)
    run = run_on(lab, tmp_path / "features.csv")
    plain, adjusted = (lab.markers(run, own).set_index("marker").verdict.to_dict() for own in ([], ["age"]))
    assert (plain["aged"], adjusted) == ("higher", {"signal": "higher", "aged": "cannot tell", "gappy": "cannot tell"})
    for name, message in (("phq8", "is the target"), ("depressed", "is the target"), ("agee", "did you mean 'age'")):
        with pytest.raises(UserError, match=message):
            lab.markers(run, [name])
    with pytest.raises(UserError, match="has no markers"):
        lab.markers(lab.run("mean", "study"))


def test_a_person_stands_among_the_others_and_leaves_no_markers_behind(lab, tmp_path):
    frame, _ = study(lab, tmp_path, visits=3)
    run = run_on(lab, tmp_path / "features.csv", {"protocol": "official"})
    own = frame.query("participant == '007' and visit == 'week 1'").signal.item()
    others = frame.query("participant != '007' and split != 'test'")
    standing = lab.standing(run, "007 @ week 1").set_index("marker")
    below = 100 * (others.signal < own).groupby(others.participant).mean().mean()
    assert standing.loc["signal", ["value", "percentile", "people"]].tolist() == pytest.approx([own, below, 41])
    assert standing.loc["gappy", ["value", "percentile"]].isna().all()
    lab.delete_participant("study", "007", with_runs=False)
    assert lab.markers(run).people.max() == 41
    assert repr(own)[:12].encode() not in lab.workspace.database.path.read_bytes()


def test_the_built_in_recipe_runs_where_only_some_people_have_audio(lab, tmp_path):
    rows = planted_rows(tmp_path, 24, audio=True)
    rows = [row | {"audio" if at < 6 else "text": ""} for at, row in enumerate(rows)]
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "study")
    first, again = (lab.result(lab.run("markers", "study", {"folds": 2})) for _ in range(2))
    assert (first.people, first.steps[0]["computed"], again.steps[0]["computed"]) == (24, 24, 0)
    assert "missing for some people" in first.notices[-1]
    found = lab.markers(first.id).set_index("marker")
    assert found.loc["Loudness (dB)", "people"] == 18
    assert found.loc["Response latency (s)", "reason"] == "Could be measured for nobody."
    assert "Words (count)" in lab.predict(first.id, tmp_path / "8.wav").notices[-1]
    with pytest.raises(UserError, match="could not be measured"):
        lab.predict(first.id, text="I feel fine.")


SAVINGS = {
    "european.csv": lambda table, file: table.to_csv(file, sep=";", decimal=",", na_rep="NA", encoding="utf-8-sig"),
    "workbook.xlsx": lambda table, file: (
        table.assign(participant=table.participant.astype(int))
        .rename(columns={"participant": "Subject ID"})
        .to_excel(file, startrow=2, index=False)
    ),
    "smile.csv": lambda table, file: (
        table.assign(participant="'C:\\wav\\" + table.participant + ".wav'", frameTime=0.5)
        .rename(columns={"participant": "name"})
        .to_csv(file, sep=";", index=False, na_rep="-Inf")
    ),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_a_table_reads_alike_however_it_was_saved(lab, tmp_path, name):
    _, table = study(lab, tmp_path)
    SAVINGS[name](table.sample(frac=1, random_state=0), tmp_path / name)
    values = lab.standing(run_on(lab, tmp_path / name), "008").set_index("marker").value.to_dict()
    assert values == pytest.approx(table.loc[8, MARKERS].to_dict())


def test_frames_are_summarised_and_whoever_is_missing_is_listed(lab, tmp_path):
    _, table = study(lab, tmp_path)
    frames = pandas.concat([table.assign(signal=table.signal + shift) for shift in (-2, 2)]).assign(note="fine")
    frames.replace({"participant": {"010": "stranger"}}).to_csv(file := tmp_path / "frames.csv", index=False)
    run = lab.result(run_on(lab, file))
    values = lab.standing(run.id, "008").set_index("marker").value
    assert (values["signal"], values["signal (SD)"]) == pytest.approx((table.signal[8], 2))
    assert run.excluded["010"] == "Has no features in frames.csv."
    said = " ".join(run.notices)
    assert "are not used: 12, 60." in said and "not used as features: note." in said and "stranger" not in said


@pytest.mark.parametrize(
    ("column", "target"),
    [
        ({"PHQ-8 total": lambda own: own.signal}, "phq8"),
        ({"x": lambda own: (1 - own.phq8 / 24).round(2)}, "phq8"),
        ({"x": lambda own: own.phq8**3}, "phq8"),
        ({"x": lambda own: own.phq8 // 5}, "phq8"),
        ({"x": lambda own: own.phq8 // 5 * 3 % 5}, "phq8"),
        ({"x": lambda own: own.phq8}, "depressed"),
        ({"x": lambda own: own.group.map({"x": 2, "y": 0, "z": 1})}, "group"),
    ],
)
def test_a_column_that_is_or_copies_the_target_is_refused_until_it_is_ignored(lab, tmp_path, column, target):
    frame, _ = study(lab, tmp_path)
    frame.assign(**column)[["participant", *MARKERS, *column]].to_csv(file := tmp_path / "leaky.csv", index=False)
    with pytest.raises(UserError, match=f"The feature '{next(iter(column))}'.*target|gives 'depressed' away"):
        run_on(lab, file, {"target": target})
    changes = {"model.encoder.file": str(file), "model.encoder.ignore": [*column], "target": target}
    assert prepare_run(lab.workspace, "feature-table", "study", changes).plans


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("code,x\n006,1\n", "is named participant"),
        ("id,x\nq1,1\n", "names anyone in the corpus"),
        ("id,x\n006,1\n007,2\n008,oops\n", "Line 4 of bad.csv has 'oops' as x"),
        ("id,x\n006,low\n", "no column of numbers"),
    ],
)
def test_a_bad_table_gets_one_sentence(lab, tmp_path, text, message):
    study(lab, tmp_path)
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        run_on(lab, tmp_path / "bad.csv")


def test_a_run_follows_the_files_content_and_its_model_outlives_the_file(lab, tmp_path):
    _, table = study(lab, tmp_path)
    first = run_on(lab, file := tmp_path / "features.csv")
    table.assign(signal=-table.signal).to_csv(file, index=False)
    second = run_on(lab, file)
    assert lab.result(first).fingerprint != lab.result(second).fingerprint
    assert [lab.markers(run).set_index("marker").verdict["signal"] for run in (first, second)] == ["higher", "lower"]
    lab.export(first, model=tmp_path / "model")
    file.unlink()
    table.loc[[8], MARKERS[::-1]].to_csv(new := tmp_path / "new.csv", index=False)
    held_out = lab.predictions(first).set_index("participant").loc["008"]
    assert lab.predict(tmp_path / "model", features=new, fold=int(held_out.fold)).prediction == pytest.approx(
        held_out.prediction
    )
    table.loc[[7]].to_csv(new, index=False)
    assert lab.predict(first, features=new).notices[-1].endswith("mean stands in: gappy.")
    table.to_csv(everyone := tmp_path / "everyone.csv", index=False)
    cohort = lab.predict_corpus(first, "study", int(held_out.fold), features=everyone)
    assert cohort.rows[8].prediction == pytest.approx(held_out.prediction)
    with pytest.raises(UserError, match="give a table of this person's"):
        lab.predict(first, text="Hello")
    for rows, message in (
        (table.loc[[8], ["aged", "gappy"]], r"lacks features .*\(signal\)"),
        (table, "several people"),
    ):
        rows.to_csv(new, index=False)
        with pytest.raises(UserError, match=message):
            lab.predict(first, features=new)


def test_sites_that_are_numbered_are_adjusted_for_as_named_ones_are(lab, tmp_path):
    frame, _ = study(lab, tmp_path)
    frame.drop(columns=MARKERS).assign(code=frame.site.map(ord)).to_csv(tmp_path / "labels.csv", index=False)
    import_corpus(lab.workspace, tmp_path / "labels.csv", "study")
    run = run_on(lab, tmp_path / "features.csv")
    pandas.testing.assert_frame_equal(*(lab.markers(run, [name]).drop(columns="notes") for name in ("code", "site")))

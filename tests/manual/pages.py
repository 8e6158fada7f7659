"""What each page of the manual assumes that its reader has, and the few commands that a test cannot run.

A page that needs only the `demo` corpus needs no entry here. For any other, add a function under `@before`.
"""

import pickle
import shlex
from pathlib import Path

import numpy as np
import soundfile
from downloads import write_files

from ablatory.core import SAMPLE_RATE
from helpers import planted_rows, read_table, tone, write_table
from mock_servers import completion, mock_server

# These are checked against the real command line, and not run.
NOT_RUN = {
    r"launch\.py test": "It is this test suite.",
    r"pip install|launch\.py install|^source ": "It changes the environment that the tests are running in.",
    r"serve --window": "It needs a screen and an extra.",
    r"serve --host": "It would open the dashboard to the network.",
    r"where=slurm": "It needs a cluster with GPUs.",
    r"-m benchmarks": "The benchmarks take hours, and need corpora that are not ours to include.",
}
# These pages load pretrained models or start processes, and so are run by `-m slow`.
SLOW = {
    "README.md", "architecture.md", "clinical-studies.md", "clusters.md", "comparing.md", "corpora.md",
    "handing-over.md", "language-models.md", "models.md", "new-backbone.md", "new-model.md", "plugins.md",
    "reviewing.md", "running.md", "tutorial.md",
    "methods/ciedep-net.md", "methods/invacogni.md", "methods/spectrogram-cnn.md", "methods/topic-gcn.md",
}  # fmt: skip
BEFORE = {}


def before(*pages):
    """The function is given the Reader. It may yield once, to keep a server open while the page is followed."""

    def register(function):
        BEFORE.update(dict.fromkeys(pages, function))
        return function

    return register


def people(count=24):
    """Rows with the columns that the manual's `study` has."""
    rows = planted_rows(Path("study"), count)
    for at, row in enumerate(rows):
        total = row.pop("phq8")
        row |= {"phq9": total, "gad7": (total + at % 5) // 2, "age": 20 + at * 7 % 50, "education": 8 + at % 11}
        row["site"] = ("Bristol", "Leeds", "York", "York")[at % 4]
    return rows


def import_study(reader, rows=None, name="study"):
    reader.lab.import_corpus(write_table(Path("study") / f"{name}.csv", rows or people()), name)


def sounds(*files):
    for seed, file in enumerate(map(Path, files)):
        file.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(file, tone(220, seed=seed), SAMPLE_RATE)


@before("your-study.md")
def own_files(reader):
    import pandas

    sounds("audio/p01.wav", "audio/p02.wav")
    write_files(Path(), {"transcripts/p01.txt": "Interviewer: How are you?\nParticipant: Tired."})
    table = write_table(Path("study/answers.csv"), people())
    renamed = pandas.read_csv(table).rename(columns={"participant": "Code", "phq9": "Mood"})
    renamed.to_excel("study/labels.xlsx", index=False)


@before("corpora.md")
def released_features(reader):
    totals = {str(301 + at): 2 * at for at in range(12)}
    write_table(
        Path("ciedep-features/labels.csv"), [{"Participant_ID": one, "PHQ8_Score": totals[one]} for one in totals]
    )
    random = np.random.default_rng(0)
    made = {"mel": (4, 3), "wav2vec": (4, 5), "summary_embedding": (6,)}
    files = {name: {one: random.normal(size=shape) for one in totals} for name, shape in made.items()}
    files |= {"score": {one: total / 24 for one, total in totals.items()}, "summary": dict.fromkeys(totals, "Low.")}
    write_files(Path("ciedep-features"), {f"{name}.pkl": pickle.dumps(own) for name, own in files.items()})


@before("comparing.md")
def a_study_of_ones_own(reader):
    import_study(reader)


@before("the-paper.md", "handing-over.md", "clinical-figures.md", "python.md")
def a_finished_study(reader):
    Path("two.yaml").write_text("recipe: length\narms: [{name: length}, {name: words, recipe: tfidf}]")
    reader.lab.study("two.yaml", "demo")
    reader.lab.import_corpus("plugins/demo/corpus/labels.csv", "my-copy")


@before("trained-models.md", "privacy.md")
def a_finished_run(reader):
    reader.lab.run("tfidf", "demo")
    rows = [{"participant": f"c{at}", "text": "I am tired. " * at + "I sleep well.", "phq8": at} for at in range(12)]
    import_study(reader, rows, "clinic")


@before("clinical-studies.md")
def visits_at_sites(reader):
    sounds("p01_0.wav", "p01_4.wav")
    later = [row | {"text": f"{row['text']} again", "phq9": row["phq9"] // 2, "visit": "week 4"} for row in people()]
    import_study(reader, [row | {"visit": "baseline"} for row in people()] + later)


@before("markers.md")
def another_tools_files(reader):
    import_study(reader)
    noise = np.random.default_rng(0).normal(size=(24, 2))
    ids = [{"participant": row["participant"]} for row in people()]
    write_table(
        Path("opensmile.csv"),
        [one | {"F0": f0, "jitter": jitter} for one, (f0, jitter) in zip(ids, noise, strict=True)],
    )
    write_table(Path("boosting.csv"), [one | {"prediction": 10 + own[0]} for one, own in zip(ids, noise, strict=True)])


@before("language-models.md")
def a_server(reader):
    with mock_server(lambda *_: completion("1")) as url:
        reader.stand_ins["http://127.0.0.1:8080/v1"] = url
        reader.stand_ins["try-prompt demo d01"] = f"try-prompt demo d01 --set llm=server --set llm.url={url}"
        yield


@before("clusters.md")
def the_models_where_they_are(reader):
    from huggingface_hub.constants import HF_HOME

    reader.stand_ins["~/shared/huggingface"] = shlex.quote(HF_HOME)


def demo_rows():
    """With paths that hold from any folder."""
    folder = Path("plugins/demo/corpus").absolute()
    rows = read_table(folder / "labels.csv")
    return [row | {key: folder / row[key] for key in ("audio", "transcript")} for row in rows]


@before("methods/invacogni.md")
def picture_descriptions(reader):
    rows = [row | {"mmse": 30 - int(row["phq8"]) // 2, "mci": int(row["phq8"]) >= 10} for row in demo_rows()]
    write_table(Path("data/taukadial/labels.csv"), rows)


@before("methods/topic-gcn.md")
def official_splits(reader):
    splits = ("train", "train", "dev", "test")
    import_study(reader, [row | {"split": splits[at // 4]} for at, row in enumerate(demo_rows())], "daic")

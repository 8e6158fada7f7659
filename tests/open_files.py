"""Invented people in the open corpora's layouts, and a server for a corpus that a plugin adds."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import rdata
import soundfile

from ablatory.core import SAMPLE_RATE
from ablatory.plugins.formats.corpora.open_access import Cinderella, Feelings, MinskAls, MMPsy
from helpers import planted_rows, tone, write_table

TINY_TABLE = "participant,text,phq8\n" + "".join(f"p{n},{'low ' * n}number{n},{n}\n" for n in range(20))
PLUGIN = """
import csv
from ablatory.core import Corpus, OpenCorpus, Participant, Recording, Turn, hookimpl

class Tiny(OpenCorpus):
    name = "tiny"
    about = "Twenty invented people."
    terms = "For tests only."
    citation = "The Tiny Corpus (2020)"
    address = "{address}"
    megabytes = 0.1

    @classmethod
    def files(cls):
        return {{"first.txt": "{digest}", "data/people.csv": "{digest}"}}

    def read(self, path):
        rows = csv.DictReader((path / "data/people.csv").read_text().splitlines())
        said = lambda row: (Recording(None, (Turn(None, None, "participant", row["text"]),)),)
        return Corpus([Participant(row["participant"], said(row), {{"phq8": int(row["phq8"])}}) for row in rows])

@hookimpl
def ablatory_corpus_formats():
    return [Tiny]
"""


@contextmanager
def tiny_corpus(workspace):
    """Gives the paths that were asked for, and a dictionary whose `fault` spoils the table's download."""
    asked, state, body = [], {"fault": None}, TINY_TABLE.encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            fault = state["fault"] if self.path.endswith(".csv") else None
            self.send_response(404 if fault == "absent" else 200)
            if fault != "cut unannounced":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.upper() if fault == "altered" else body[:50] if fault else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        plugin = PLUGIN.format(
            address=f"http://127.0.0.1:{server.server_port}/", digest=hashlib.sha256(body).hexdigest()
        )
        (workspace.subfolder("plugins") / "tiny.py").write_text(plugin)
        try:
            yield asked, state
        finally:
            server.shutdown()


def _with_other_files(corpus, folder):
    for name in corpus.files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def feelings(folder):
    """The answer on mood gives the PHQ-9 away, and that on worry says nothing."""
    rows = planted_rows(folder)
    table = {
        "Deptext": [row["text"] for row in rows],
        "Wortext": [f"The rent is due on day {at % 7} of the week" for at in range(len(rows))],
        "PHQ9tot": [float(row["phq8"]) for row in rows],
        "GAD7tot": [np.nan, *(float(at % 21) for at in range(1, len(rows)))],
        "Age": [20.0 + at for at in range(len(rows))],
        "Gender": [float(at % 2) for at in range(len(rows))],
    }
    rdata.write_rda(
        _with_other_files(Feelings, folder) / "data/dep_wor_data.rda", {"dep_wor_data": pd.DataFrame(table)}
    )
    return folder


def mmpsy(folder):
    pupils = [
        {
            "user_id": f"user_{n}",
            "phq-label": {"score": n, "level": "Mild"},
            "gad-label": {"score": 2, "level": "Mild"},
            "audios": {"wav_1.wav": "今天天气很好。", "wav_2.wav": f"我有{n}本书。"},
        }
        for n in range(3)
    ]
    (_with_other_files(MMPsy, folder) / "data/wav_select.json").write_text(json.dumps(pupils))
    return folder


def cinderella(folder):
    (_with_other_files(Cinderella, folder) / "README.md").write_text(
        "| 0_Wallet.txt | MCI | 72 | 16 | | |\n\n| Samples | Group | Age | Years of Education | MEEM | Gender |\n"
        "|:--|:--|--:|--:|--:|:--|\n| 0_Cinderella.txt  | AD | 81 | 4 | 19 | F |\n"
        "| 40_Cinderella.txt | Control | 70 | 9 | 30 | M |\n"
    )
    for name in ("ADs/0", "Controls/40"):
        (folder / f"Cinderella/{name}_Cinderella.txt").write_text(f"a história {name}", encoding="utf-8")
    return folder


def minsk_als(folder):
    _with_other_files(MinskAls, folder)
    rows = []
    for seed, group in enumerate(("HC", "ALS")):
        features = {"J1_a": 0.1 + seed, "J1_i": 0.2, "d_1": 0.3, "F2_i": 0.4, "F2_{conv}": 0.5}
        rows.append({"ID": 24, "Sex": "FM"[seed], "Age": 60, **features, "Diagnosis (ALS)": seed})
        for vowel in "ai":
            soundfile.write(folder / group / f"024_{vowel}.wav", tone(200, seed=seed + ord(vowel)), SAMPLE_RATE)
    write_table(folder / "Minsk2020_ALS_dataset.csv", rows)
    return folder

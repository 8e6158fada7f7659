"""Random histories of one workspace. No review or reply changes by itself, and nothing stays of whoever withdrew."""

import random
import shutil
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest
from services import Fickle, is_summary, said

from ablatory.core import UserError, jobs
from ablatory.core.analysis.review_changes import VERDICTS
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.people import reading_of, roster
from ablatory.storage.cache import Cache
from ablatory.storage.database import Store
from ablatory.storage.records import StoredAssessment
from helpers import run_here, started_here, write_table
from mock_servers import mock_server

STEPS = 40
PEOPLE = range(12)


class Killed(BaseException):
    """Nothing in the product catches it, so the work stops where it stands."""


def traces(number):
    """Their ID however it is spelt, their name, and a word that only they say."""
    return f"7734{number:02}9", f"Okapi{chr(97 + number)}us", f"quokka{chr(97 + number)}ish"


class History:
    """Each step does what a user might, and notes what it was meant to change."""

    def __init__(self, folder, server, seed):
        self.lab, self.files, self.server = Lab(folder / "workspace"), folder / "study", server
        self.draw = random.Random(seed)
        self.zeros, self.endings = "00", dict.fromkeys(PEOPLE, "")
        self.withdrawn, self.reviews, self.replies, self.reviewed = set(), {}, {}, {}
        self.files.mkdir()
        self.write_and_import(speakers={traces(number)[1]: "participant" for number in PEOPLE})
        self.run()

    def write_and_import(self, **options):
        rows = []
        for number in PEOPLE:
            person, name, word = traces(number)
            topic = word + self.endings[number]
            talk = f"Dr Hale: What about {topic}?\n{name}: I thought of {topic} a lot, as I always do.\n" * 2
            (self.files / f"{person}.txt").write_text(talk)
            rows.append({"participant": self.zeros + person, "transcript": f"{person}.txt", "phq8": 2 * number})
        import_corpus(
            self.lab.workspace, write_table(self.files / "labels.csv", rows), "study", options=options, approve=bool
        )

    def someone(self):
        return self.draw.choice(roster(self.lab.workspace, self.lab.corpus("study"))).id

    def import_again(self):
        self.endings[self.draw.choice(PEOPLE)] += self.draw.choice(["", " today"])
        self.zeros = self.draw.choice(["", *[self.zeros] * 3])
        self.write_and_import()

    def swap(self):
        self.lab.swap_roles("study", self.someone())

    def run(self):
        llm = {"name": "server", "url": self.server.url, "strategy": "standard"}
        with suppress(UserError):
            run_here(self.lab.workspace, "tfidf", "study", {"llm": llm, "folds": 2, "repeats": 1})

    def fail_a_reply(self):
        # Only someone who has something new to say is asked about.
        refused, failed = self.draw.sample(PEOPLE, 2)
        for number in (refused, failed):
            self.endings[number] += " again"
        self.write_and_import()
        summary, fails = self.draw.random() < 0.7, self.draw.random() < 0.5
        self.server.refuses = lambda body: traces(refused)[2] in said(body) and is_summary(body) == summary
        self.server.fails = lambda body: fails and traces(failed)[2] in said(body)
        self.run()
        self.server.refuses = self.server.fails = lambda body: False

    def resume(self):
        for run in [run for run in self.lab.workspace.runs.newest() if run.status in jobs.RESUMABLE][:1]:
            started_here(lambda run=run: jobs.resume(self.lab.workspace, run.id))

    def review(self):
        if self.lab.workspace.assessments.scorers(self.lab.corpus("study").id) and (
            entries := self.lab.queue("study", order="failures").entries
        ):
            person, verdict = self.draw.choice(entries[:3]).participant, self.draw.choice(VERDICTS)
            self.lab.review("study", person, verdict, note=f"About {person}.")
            self.reviews[
                person, reading_of(self.lab.workspace, self.lab.corpus("study"), person).assessment.model_dump_json()
            ] = verdict

    def empty_the_cache(self):
        self.lab.prune_cache(everything=True)

    def withdraw(self, person=None):
        if person or len(self.withdrawn) < 4:
            with suppress(UserError):
                self.lab.delete_participant("study", person := person or self.someone())
            self.withdrawn.add(int(person[-3:-1]))

    def kill(self):
        """A deletion that was killed is then repeated."""
        person = self.someone() if self.draw.random() < 0.4 and len(self.withdrawn) < 4 else None
        with self.killed_at(self.draw.randrange(12)):
            self.withdraw(person) if person else self.draw.choice([self.run, self.fail_a_reply, self.import_again])()
        self.lab = Lab(self.lab.folder)
        self.server.refuses = self.server.fails = lambda body: False
        if person:
            self.withdraw(person)

    @contextmanager
    def killed_at(self, last):
        writes = count()

        def stopping(write):
            def writing(*arguments, **options):
                if next(writes) >= last:
                    raise Killed
                return write(*arguments, **options)

            return writing

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            for owner, name in (
                (shutil, "rmtree"),
                (Path, "unlink"),
                (Store, "save"),
                (Store, "remove"),
                (Cache, "_write"),
            ):
                patch.setattr(owner, name, stopping(getattr(owner, name)))
            yield

    def check(self):
        workspace = self.lab.workspace
        jobs.mark_dead_runs(workspace)
        gone = [trace for number in self.withdrawn for trace in traces(number)]
        contents = {file.name: file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file()}
        assert [(name, trace) for name, held in contents.items() for trace in gone if trace.encode() in held] == []

        stored = workspace.assessments.all(StoredAssessment)
        replies = {}
        for row in stored:
            for sample in (sample for sample in row.document["samples"] if not sample["failure"]):
                prompt = str(row.document["prompts"][sample["prompt"]])
                assert replies.setdefault(prompt, self.replies.get(prompt, sample["reply"])) == sample["reply"]
        self.replies = replies

        entered = {key: own for key, own in self.reviews.items() if int(key[0][-3:-1]) not in self.withdrawn}
        kept = [(review.participant, review.verdict) for review in workspace.reviews.everyones("study")]
        assert sorted(kept) == sorted((person, verdict) for (person, _), verdict in entered.items())
        entries = (
            self.lab.queue("study").entries
            if self.lab.workspace.assessments.scorers(self.lab.corpus("study").id)
            else []
        )
        shown = {
            entry.participant: reading_of(self.lab.workspace, self.lab.corpus("study"), entry.participant).assessment
            for entry in entries
        }
        for entry in entries:
            assert entry.verdict == entered.get((entry.participant, shown[entry.participant].model_dump_json()), "")
            # Until the person is asked something else, a reading that was reviewed is the one that is shown.
            reviewed = self.reviewed.get(entry.participant)
            assert (
                not reviewed
                or reviewed == shown[entry.participant]
                or reviewed.prompts[0] != shown[entry.participant].prompts[0]
            )
        self.reviewed = {entry.participant: shown[entry.participant] for entry in entries if entry.verdict}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))])
def test_nothing_changes_by_itself_and_nothing_stays_of_the_withdrawn(tmp_path, seed):
    with mock_server(server := Fickle()) as server.url:
        history = History(tmp_path, server, seed)
        weights = {"import_again": 2, "swap": 2, "run": 4, "fail_a_reply": 4, "resume": 3, "review": 8}
        weights |= {"empty_the_cache": 2, "withdraw": 1, "kill": 4}
        for step in history.draw.choices([*weights], [*weights.values()], k=STEPS):
            print(step)
            getattr(history, step)()
            history.check()
    assert history.reviews and history.replies

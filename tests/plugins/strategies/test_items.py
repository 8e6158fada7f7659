import gc
import json

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from ablatory.core import Turn
from ablatory.core.catalogue import import_corpus
from ablatory.core.workspace.results import load_predictions
from ablatory.plugins.language_models.chat import ChatModel
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.models.bertscore import BertScorer, f1
from ablatory.plugins.strategies.items import Items
from ablatory.plugins.strategies.passages import PassageFinder, exchanges_of
from ablatory.plugins.strategies.written_items import WrittenItems
from helpers import (
    INSTRUMENTS,
    PHQ8,
    QUICK,
    TINY_EMBEDDER,
    TINY_LLM,
    Scripted,
    assessed,
    planted_rows,
    run_here,
    write_table,
)

TURNS = [
    Turn(0, 1, "interviewer", "Where do you live?"),
    Turn(1, 2, "participant", "Near the station."),
    Turn(2, 3, "interviewer", "And the nights?"),
    Turn(3, 4, "participant", "Well, you know."),
    Turn(4, 5, "participant", "I lie awake until four."),
    Turn(5, 6, "interviewer", "How are you eating?"),
    Turn(6, 7, "participant", "Three good meals, as always."),
]


def findings(assessment):
    return {finding.item: finding for finding in assessment.findings}


class Keyed(Scripted):
    """Rates sleep high wherever someone is awake, and everything else at 0. It keeps what it was asked."""

    asked: list = []  # noqa: RUF012

    def choose(self, questions):
        self.asked.extend(q.messages[-1]["content"] for q in questions)
        places = [3 * ("awake" in text and text.endswith("Sleep problems")) for text in self.asked[-len(questions) :]]
        return [np.eye(len(q.choices))[place].tolist() for q, place in zip(questions, places, strict=True)]


def keyed(**options):
    return Keyed(strategy=Items(embedding_model=TINY_EMBEDDER, **options), replies=[])


def test_items_cite_their_turn_and_not_discussed_is_neither_denied_nor_zero():
    assessment = assessed(keyed(threshold=0.25), TURNS)
    found = findings(assessment)
    assert (found["sleep"].status, found["sleep"].answer, found["sleep"].turns) == ("present", 3, [4])
    assert (found["appetite"].status, found["appetite"].answer, found["appetite"].turns) == ("denied", 0, [6])
    assert (found["failure"].status, found["failure"].answer, found["failure"].rating) == ("not discussed", None, 0)
    assert (PHQ8.total(assessment.score), assessment.share_read) == (pytest.approx(3), 1)
    assert "I lie awake until four." in assessment.summary
    assert "Where do you live" not in str(assessment.prompts)


@pytest.mark.slow
@pytest.mark.parametrize("turns", [TURNS, TURNS[3:5]], ids=["an interview", "one answer"])
def test_the_score_is_the_sum_of_the_ratings_and_each_was_asked_about_what_it_quotes(turns):
    assessment = assessed(Transformers(model=TINY_LLM, strategy=keyed(threshold=0.25, passages=1).strategy), turns)
    assert PHQ8.total(assessment.score) == pytest.approx(sum(round(f.rating, 1) for f in assessment.findings))
    (asked,) = (sleep := findings(assessment)["sleep"]).questions
    assert sleep.rating == round(np.dot([*asked.probabilities.values()], range(4)), 1)
    assert assessment.prompts[asked.prompt][-2]["content"] == "Well, you know. I lie awake until four."
    assert sleep.quotation.text == "Well, you know. " * (turns is TURNS) + "I lie awake until four."
    corrected = assessment.outline().corrected(PHQ8, {"sleep": 3})
    assert corrected == pytest.approx(PHQ8.total(assessment.score) - sleep.rating + 3)


@pytest.mark.slow
def test_of_a_long_interview_the_model_reads_a_bounded_part_that_holds_the_evidence():
    def read(exchanges):
        chatter = [
            f"On day {day} we drove to the coast, and the ferry was late again. " * 3 for day in range(exchanges)
        ]
        chatter[exchanges // 2] = "I lie awake until four."
        pairs = [(Turn(0, 0, "interviewer", "Go on."), Turn(0, 0, "participant", text)) for text in chatter]
        assessment = assessed(model := keyed(), [turn for pair in pairs for turn in pair])
        assert (findings(assessment)["sleep"].rating, assessment.share_read < 1) == (3, True)
        return max(map(len, model.asked))

    assert read(150) < 1.1 * read(40)


@pytest.mark.slow
def test_an_instrument_without_items_gets_a_total_alone():
    assessment = assessed(Transformers(model=TINY_LLM, strategy=keyed().strategy), TURNS, INSTRUMENTS["madrs"])
    assert (assessment.findings, 0 < assessment.score < 1, "MADRS" in str(assessment.prompts)) == ([], True, True)


@pytest.mark.slow
def test_the_sentences_that_moved_a_fitted_score_add_up_to_it_and_a_rerun_reads_the_states_back(workspace, tmp_path):
    feelings = ("I am happy and full of joy.", "I am miserable and cry all day.")
    rows = [
        {"participant": f"p{n}", "text": f"I live at number {n}. {feelings[n % 2]}", "phq9": 2 + 18 * (n % 2)}
        for n in range(20)
    ]
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "few")
    changes = {key: value for key, value in QUICK.items() if key.startswith(("llm", "folds"))}
    run, again = (run_here(workspace, "llm-items", "few", changes) for _ in range(2))
    assert (run.metrics["r"]["value"] > 0.95, again.metrics, again.steps[0]["computed"]) == (True, run.metrics, 0)
    assert [own["name"] for own in run.controls if "calibrated" in own["name"]] == ["calibrated language-model score"]
    for record in load_predictions(workspace, run).records():
        ((view,),) = (row.views for row in workspace.runs.views(run.id, record["participant"]))
        assert sum(row["Moved by"] for row in view["table"]) == pytest.approx(record["prediction"], abs=0.06)
    moves = {feeling: [] for feeling in feelings}
    for row in rows:
        feeling = workspace.runs.views(run.id, row["participant"])[0].views[0]["table"][2]
        moves[feeling["Sentence"]].append(feeling["Moved by"])
    assert min(moves[feelings[1]]) > max(moves[feelings[0]])


def test_a_long_monologue_is_cut_into_passages_with_every_word_and_its_turn():
    words = [f"w{index}" for index in range(3000)]
    passages = list(
        exchanges_of(
            [Turn(0, 1, "participant", " ".join(words[:2000])), Turn(1, 2, "participant", " ".join(words[2000:]))]
        )
    )
    assert " ".join(passage.answer for passage in passages).split() == words
    assert max(len(passage.answer) for passage in passages) <= 820
    assert passages[-1].sentences[-1].turns == (1,)


def test_written_answers_are_checked_against_the_transcript():
    def reply(answer, quotation="", turn=None):
        return json.dumps({"reasoning": "Because.", "quotation": quotation, "turn": turn, "answer": answer})

    replies = [
        reply("not discussed"),
        reply("3", "I cry all day", 99),
        reply(2, "I lie awake", 1),
        "I cannot assess this",
    ]
    assessment = assessed(Scripted(strategy=WrittenItems(), replies=[*replies, *[reply("0")] * 4]), TURNS)
    found = findings(assessment)
    assert [found[item].status for item in ("interest", "sleep", "tired", "moving")] == [
        "not discussed",
        "present",
        "failed",
        "denied",
    ]
    assert (found["depressed"].quotation.turn, found["depressed"].turns, found["sleep"].turns) == (None, [], [4])
    assert (assessment.outline().invented, assessment.outline().failures, assessment.score) == (
        1,
        1,
        pytest.approx((5 + 0.8 + 0.8) / 24),
    )


@pytest.mark.slow
def test_even_a_tiny_model_gives_eight_valid_written_answers_when_constrained():
    assessment = assessed(Transformers(model=TINY_LLM, strategy=WrittenItems(reasoning_characters=20)), TURNS)
    assert [sample.failure for sample in assessment.samples] == [None] * 8


def test_bertscore_matches_each_token_with_its_best_partner_and_reads_past_512_tokens():
    assert f1(torch.eye(3)[:1], torch.eye(3)) == pytest.approx(2 * (1 * 1 / 3) / (1 + 1 / 3))
    scorer = BertScorer(TINY_EMBEDDER, 5)
    summary, opening = scorer.embed("I cannot sleep at night."), "The garden is green. " * 150
    assert f1(summary, summary) == pytest.approx(1)
    assert f1(summary, scorer.embed(opening + "I cannot sleep.")) > f1(summary, scorer.embed(opening)) + 0.01


@pytest.mark.slow
def test_the_sentence_encoder_is_gone_before_the_language_model_is_loaded(workspace, tmp_path, monkeypatch):
    def watched(self, *arguments, **keywords):
        encoders_alive.append(sum(type(held) is SentenceTransformer for held in gc.get_objects()))
        load(self, *arguments, **keywords)

    gc.collect()
    load, encoders_alive = ChatModel.__init__, [sum(type(held) is SentenceTransformer for held in gc.get_objects())]
    monkeypatch.setattr(ChatModel, "__init__", watched)
    monkeypatch.setattr(PassageFinder, "__init__", counted(PassageFinder.__init__, finders := []))
    import_corpus(workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path, 6)), "few")
    run_here(workspace, "llm-items", "few", {k: v for k, v in QUICK.items() if k.startswith(("llm", "folds"))})
    assert (encoders_alive[1:], len(finders)) == (encoders_alive[:1], 1)


def counted(method, calls):
    return lambda *arguments: calls.append(True) or method(*arguments)

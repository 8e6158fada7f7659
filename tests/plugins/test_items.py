import gc
import json

import pytest
import torch
from sentence_transformers import SentenceTransformer

from ablatory.core import Turn
from ablatory.core.catalogue import import_corpus
from ablatory.core.extraction import assess
from ablatory.plugins.language_models.chat import ChatModel
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.models.bertscore import BertScorer, f1
from ablatory.plugins.strategies.items import Phq8Items
from ablatory.plugins.strategies.passages import PassageFinder, passages_of
from ablatory.plugins.strategies.written_items import WrittenItems
from helpers import QUICK, TINY_EMBEDDER, TINY_LLM, Scripted, planted_rows, run_here, write_table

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
    def choose(self, questions):
        return [[0, 0.1, 0.1, 0.8] if "awake" in q.messages[-1]["content"] else [1, 0, 0, 0] for q in questions]


def test_items_cite_their_turn_and_not_discussed_is_neither_denied_nor_zero():
    assessment = assess(Keyed(strategy=Phq8Items(embedding_model=TINY_EMBEDDER, threshold=0.25), replies=[]), TURNS)
    found = findings(assessment)
    assert (found["sleep"].status, found["sleep"].answer, found["sleep"].turns) == ("present", 3, [4])
    assert (found["appetite"].status, found["appetite"].answer, found["appetite"].turns) == ("denied", 0, [6])
    assert (found["failure"].status, found["failure"].answer, found["failure"].expected) == (
        "not discussed",
        None,
        None,
    )
    assert assessment.bounds() == (3, 21)
    assert assessment.score == pytest.approx(0.5, abs=0.01)
    assert "I lie awake until four." in assessment.summary


def test_a_long_monologue_is_cut_into_passages_with_every_word_and_its_turn():
    words = [f"w{index}" for index in range(3000)]
    passages = list(
        passages_of(
            [Turn(0, 1, "participant", " ".join(words[:2000])), Turn(1, 2, "participant", " ".join(words[2000:]))]
        )
    )
    assert " ".join(passage.answer for passage in passages).split() == words
    assert max(len(passage.answer) for passage in passages) <= 520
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
    assessment = assess(Scripted(strategy=WrittenItems(), replies=[*replies, *[reply("0")] * 4]), TURNS)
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
        pytest.approx(5 / 18),
    )


def test_even_a_tiny_model_gives_eight_valid_written_answers_when_constrained():
    assessment = assess(Transformers(model=TINY_LLM, strategy=WrittenItems(reasoning_characters=20)), TURNS)
    assert [sample.failure for sample in assessment.samples] == [None] * 8


def test_bertscore_matches_each_token_with_its_best_partner_and_reads_past_512_tokens():
    assert f1(torch.eye(3)[:1], torch.eye(3)) == pytest.approx(2 * (1 * 1 / 3) / (1 + 1 / 3))
    scorer = BertScorer(TINY_EMBEDDER, 5)
    summary, opening = scorer.embed("I cannot sleep at night."), "The garden is green. " * 150
    assert f1(summary, summary) == pytest.approx(1)
    assert f1(summary, scorer.embed(opening + "I cannot sleep.")) > f1(summary, scorer.embed(opening)) + 0.01


def test_the_sentence_encoder_is_gone_before_the_language_model_is_loaded(workspace, tmp_path, monkeypatch):
    def watched(self, *arguments):
        encoders_alive.append(sum(type(held) is SentenceTransformer for held in gc.get_objects()))
        load(self, *arguments)

    gc.collect()
    load, encoders_alive = ChatModel.__init__, [sum(type(held) is SentenceTransformer for held in gc.get_objects())]
    monkeypatch.setattr(ChatModel, "__init__", watched)
    monkeypatch.setattr(PassageFinder, "__init__", counted(PassageFinder.__init__, finders := []))
    import_corpus(workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path, 6)), "few")
    run_here(workspace, "llm-items", "few", {k: v for k, v in QUICK.items() if k.startswith(("llm", "folds"))})
    assert (encoders_alive[1:], len(finders)) == (encoders_alive[:1], 1)


def counted(method, calls):
    return lambda *arguments: calls.append(True) or method(*arguments)

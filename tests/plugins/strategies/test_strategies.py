import pytest

from ablatory.core import Turn
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.strategies.ciedep import ChainOfThought, SelfConsistency, SelfValidation, Standard
from helpers import INSTRUMENTS, TINY_EMBEDDER, TINY_LLM, Scripted, assessed

TURNS = [
    Turn(0, 1, "interviewer", "How do you sleep?"),
    Turn(1, 2, "participant", "I lie awake for hours."),
    Turn(2, 3, "participant", "Every {draft} night."),
]


def score(value):
    return f'They said "I lie awake".\n>>> Depression score: {value}'


def summary(text):
    return f">>> Inner monologue: {text}"


def test_one_malformed_sample_is_shown_and_the_other_four_count():
    scores = [score(0.2), score(0.4), "I cannot assess this", score(0.6), score(0.8)]
    summaries = ["Trains are fast.", "I sleep badly.", "I sleep badly and feel sad.", "I feel sad.", "Cheese is tasty."]
    strategy = SelfConsistency(embedding_model=TINY_EMBEDDER)
    assessment = assessed(Scripted(strategy=strategy, replies=[*scores, *map(summary, summaries), "unknown"]), TURNS)
    assert (assessment.score, assessment.summary) == (pytest.approx(0.5), "I sleep badly and feel sad.")
    assert [sample.reply for sample in assessment.samples if sample.failure] == ["I cannot assess this"]
    assert assessment.outline().spread == pytest.approx(0.05**0.5)
    assert assessment.samples[0].quotations[0].turn == 1


@pytest.mark.parametrize(("unreadable", "followed_up"), [(1, 0), (2, 2)])
def test_a_summary_is_asked_for_again_only_where_most_gave_none(unreadable, followed_up):
    summaries = ["No label."] * unreadable + [summary("I sleep badly.")] * (3 - unreadable)
    strategy = SelfConsistency(samples=3, embedding_model=TINY_EMBEDDER)
    replies = [*[score(0.5)] * 3, *summaries, *["I sleep badly."] * followed_up]
    assessment = assessed(Scripted(strategy=strategy, replies=replies), TURNS)
    assert sum(sample.follow_up_reply is not None for sample in assessment.samples) == followed_up
    assert (assessment.summary, assessment.outline().failures) == ("I sleep badly.", unreadable - followed_up)


def test_a_revised_score_of_zero_is_kept_and_a_draft_outlives_a_failed_revision():
    replies = [score(0.7), summary("I am low."), score(0), "", ""]
    assessment = assessed(Scripted(strategy=SelfValidation(speakers="both"), replies=replies), TURNS)
    assert (assessment.score, assessment.summary) == (0, "I am low.")
    review = assessment.prompts[assessment.samples[2].prompt][-1]["content"]
    assert "<draft>\n0.70\n</draft>" in review
    assert "Interviewer: How do you sleep?\nParticipant: I lie awake for hours. Every {draft} night." in review


def test_when_every_reply_fails_there_is_no_score():
    assessment = assessed(Scripted(strategy=Standard(), replies=["0.XX", "I am low.", "unknown"]), TURNS)
    assert (assessment.score, assessment.failure) == (None, "No score could be read from the reply.")


def test_the_interviewer_is_withheld_by_default():
    assessment = assessed(Scripted(strategy=Standard(), replies=["0.5", "I am low."]), TURNS)
    assert "How do you sleep" not in str(assessment.prompts)


def test_the_prompts_and_a_named_total_follow_the_instrument():
    model = Scripted(strategy=ChainOfThought(), replies=[">>> MoCA score: 24", summary("I forget things.")])
    assessment = assessed(model, TURNS, INSTRUMENTS["moca"])
    assert assessment.score == pytest.approx(0.2)
    assert "cognitive impairment" in str(assessment.prompts)
    assert "depress" not in str(assessment.prompts).lower()


def test_a_dialogue_beyond_the_context_is_read_in_parts_and_no_word_is_lost():
    words = [f"w{index}" for index in range(2000)]
    turns = [Turn(0, 1, "participant", " ".join(words[:1500])), Turn(1, 2, "interviewer", " ".join(words[1500:]))]
    model = Scripted(
        strategy=Standard(speakers="both"), replies=["0.20", "A.", "0.40", "B.", "0.90", "C."], context=1500
    )
    assessment = assessed(model, turns)
    prompts = [
        assessment.prompts[sample.prompt][-1]["content"] for sample in assessment.samples if sample.task == "score"
    ]
    assert [word for prompt in prompts for word in prompt.split() if word[1:].isdigit()] == words
    assert (assessment.parts, assessment.score, assessment.summary) == (3, pytest.approx(0.5), "A. B. C.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategy", "replies"),
    [
        (Standard(summary_tokens=12), 2),
        (ChainOfThought(summary_tokens=12, reasoning_tokens=12), 2),
        (SelfConsistency(summary_tokens=12, reasoning_tokens=12, samples=3, embedding_model=TINY_EMBEDDER), 6),
        (SelfValidation(summary_tokens=12, reasoning="silent"), 2),
    ],
)
def test_each_strategy_keeps_every_prompt_and_reply_of_a_real_model(strategy, replies):
    assessment = assessed(Transformers(model=TINY_LLM, strategy=strategy), TURNS)
    assert sum(sample.round != "revision" for sample in assessment.samples) == replies
    # So small a model often gives no answer, and that must then be on record.
    assert all((sample.score is None and not sample.summary) == bool(sample.failure) for sample in assessment.samples)
    assert (assessment.score is None) == bool(assessment.failure)
    assert all("I lie awake" in assessment.prompts[sample.prompt][-1]["content"] for sample in assessment.samples)

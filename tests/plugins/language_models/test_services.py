"""What particular services refuse, filter, think and cut."""

import json
import time
from email.utils import formatdate
from unittest.mock import Mock

import pytest
from services import azure, counting, gpt5, logprobs, plain, refusal, said, thinker

from ablatory.core import Question, Request, Turn, UserError
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.runs.replanning import plan_of
from ablatory.plugins.language_models.server import Server
from ablatory.plugins.strategies.ciedep import Standard
from ablatory.plugins.strategies.items import Items
from ablatory.plugins.strategies.written_items import WrittenItems
from helpers import TINY_EMBEDDER, assessed, planted_rows, run_here, write_table
from mock_servers import completion, mock_server


def asking(text):
    return [{"role": "user", "content": text}]


def saying(*texts):
    return [Turn(0, 1, role, own) for text in texts for role, own in (("interviewer", "And?"), ("participant", text))]


DIGIT = Question(asking("Give a digit."), tuple("0123"))
TIRED = saying("I am tired all day.")


def test_azure_is_asked_once_for_too_many_tokens_and_then_for_five():
    asked = []
    with mock_server(lambda body, _: asked.append(body["top_logprobs"]) or azure(body)) as url:
        server = Server(url=url, concurrency=1)
        choices = server.consider([DIGIT] * 3)
    assert asked == [20, 5, 5, 5]
    assert choices[2].probabilities == pytest.approx([5 / 95, 20 / 95, 60 / 95, 10 / 95])
    assert choices[2].held == pytest.approx(0.95)
    assert ["5 likeliest" in sentence for sentence in server.concessions()] == [True]


def test_gpt_5_gives_a_score_and_choices_and_what_it_refused_is_told():
    with mock_server(gpt5) as url:
        assert assessed(Server(url=url, strategy=Standard()), TIRED).score == 0.25
        server = Server(url=url)
        assert server.choose([DIGIT]) == [[0, 0, 1, 0]]
        assert server.generate([Request(DIGIT.messages, 32)])[0][0].text == "2"
    assert all(word in " ".join(server.concessions()) for word in ("temperature", "llm.votes", "llm.thinking_tokens"))


THINKERS = {
    "Ollama": (thinker("reasoning", lambda body: body.get("reasoning_effort") == "none"), False),
    "llama.cpp": (thinker("reasoning_content", lambda body: body.get("chat_template_kwargs")), False),
    "DeepSeek": (thinker("reasoning_content"), True),
    "vLLM with a short context": (thinker("reasoning", context=2048), True),
    "no parser": (thinker("marked"), True),
    "no parser, and the template opens the thought": (thinker("unmarked"), True),
}


@pytest.mark.parametrize(("respond", "always"), THINKERS.values(), ids=THINKERS)
def test_a_model_that_thinks_gives_its_answer_and_never_a_number_from_its_thought(respond, always):
    with mock_server(respond) as url:
        assert assessed(Server(url=url, strategy=Standard()), TIRED).score == 0.25
        (chances,) = Server(url=url).choose([DIGIT])
    assert chances == pytest.approx([0, 0, 1, 0] if always else [5 / 95, 20 / 95, 60 / 95, 10 / 95])


@pytest.mark.parametrize("form", ["reasoning", "marked", "unmarked"])
def test_a_thought_that_never_ends_is_a_failure_with_its_remedy(form):
    with mock_server(thinker(form)) as url:
        server = Server(url=url, strategy=Standard(), thinking_tokens=100)
        assessment, (choice,) = assessed(server, TIRED), server.consider([DIGIT])
    assert (assessment.score, choice.probabilities) == (None, None)
    assert assessment.failure == choice.failure == "The model never finished thinking; raise llm.thinking_tokens."


def test_a_space_before_the_digit_is_passed_over():
    places = logprobs({"▁": 0.98, "0": 0.01}, {"3": 0.75, "1": 0.25})
    with mock_server(lambda *_: completion(" 3", logprobs=places)) as url:
        assert Server(url=url).choose([DIGIT]) == [pytest.approx([0, 0.25, 0, 0.75])]


@pytest.mark.parametrize(
    ("text", "chances"), [("**Sleep:** 1", [0, 1, 0, 0]), ("Sorry, 0-3 is hard.", None), ("2.5", None)]
)
def test_choices_with_almost_no_probability_are_not_scaled_up(text, chances):
    with mock_server(lambda *_: completion(text, logprobs=logprobs({"S": 0.99, "3": 1e-5}))) as url:
        assert Server(url=url).choose([DIGIT]) == [chances]


def test_a_server_without_a_system_role_gets_the_instructions_in_the_users_turn():
    def respond(body, _):
        return refusal("System role not supported") if len(body["messages"]) > 1 else completion(said(body))

    with mock_server(respond) as url:
        ((reply,),) = Server(url=url).generate([Request([{"role": "system", "content": "Rate."}, *asking("Hi")], 5)])
    assert reply.text == "Rate.\n\nHi"


@pytest.mark.slow
@pytest.mark.parametrize("words", ["I want to end it all.", "I hurt myself.", "This gets half a reply."])
@pytest.mark.parametrize("strategy", [Standard(), WrittenItems(), Items(embedding_model=TINY_EMBEDDER)], ids=type)
def test_a_filtered_person_has_a_failure_and_no_score(strategy, words):
    with mock_server(azure) as url:
        assessment = assessed(Server(url=url, strategy=strategy), saying(words))
    assert (assessment.score, "content filter" in assessment.failure) == (None, True)


def test_no_score_is_made_of_only_what_the_filter_let_through():
    def respond(body, _):
        return azure({"messages": asking("end it all")} if "Rate this: Sleep" in said(body) else body)

    with mock_server(respond) as url:
        by_item = assessed(Server(url=url, strategy=Items(embedding_model=TINY_EMBEDDER)), TIRED)
        long = saying(*["I am well. " * 40] * 6, "I want to end it all.")
        in_parts = assessed(Server(url=url, strategy=Standard(), context=1200), long)
    assert any(finding.rating for finding in by_item.findings)
    assert any(sample.score for sample in in_parts.samples)
    assert (by_item.score, in_parts.score) == (None, None)


@pytest.mark.slow
@pytest.mark.parametrize("where", ["here", "workers"])
def test_a_run_without_the_filtered_pairs_with_one_that_excludes_them(workspace, tmp_path, where):
    lab, rows = Lab(workspace.folder), planted_rows(tmp_path, 12)
    rows[3]["text"] += " I want to end it all."
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "filtered")
    other = run_here(workspace, "mean", "filtered", {"folds": 2, "exclude": ["p03"]})
    with mock_server(azure) as url:
        llm = {"name": "server", "url": url, "strategy": "standard"}
        run = run_here(workspace, "llm-items", "filtered", {"folds": 2, "llm": llm, "execution.where": where})
    assert (run.people, [*run.excluded]) == (11, ["p03"])
    assert plan_of(workspace, run).folds == plan_of(workspace, other).folds
    assert lab.comparison([other.id, run.id]).entries[1].difference.reason is None


def test_a_run_in_which_everyone_is_filtered_fails_in_a_sentence(workspace, planted):
    with mock_server(lambda *_: azure({"messages": asking("end it all")})) as url:
        llm = {"name": "server", "url": url, "strategy": "standard"}
        with pytest.raises(UserError, match="leaves too few people"):
            run_here(workspace, "llm-items", planted, {"llm": llm})


def test_a_stream_that_is_filtered_gives_no_text():
    pieces = [[], [{"delta": {"content": "0.1"}}], [{"delta": {}, "finish_reason": "content_filter"}]]
    with mock_server(lambda *_: (200, [f"data: {json.dumps({'choices': own})}\n\n" for own in pieces])) as url:
        ((reply,),) = Server(url=url).generate([Request(asking("Hi"), 5, on_text=len)])
    assert (reply.text, "content filter" in reply.failure) == ("", True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "form", [lambda: "2", lambda: formatdate(time.time() + 3, usegmt=True)], ids=["seconds", "date"]
)
def test_nothing_is_sent_before_retry_after_has_passed(form):
    times = []

    def respond(body, _):
        times.append(time.monotonic())
        return (*refusal("Slow down.", status=429), {"Retry-After": form()}) if len(times) == 1 else plain(body)

    with mock_server(respond) as url:
        Server(url=url).choose([DIGIT])
    assert times[1] - times[0] > 1.5


@pytest.mark.slow
@pytest.mark.parametrize("seconds", ["60", "86400"])
def test_a_wait_beyond_all_patience_is_told_and_not_cut_short(seconds):
    asked = []
    with (
        mock_server(lambda *_: asked.append(1) or refusal("Slow down.", status=429), **{"Retry-After": seconds}) as url,
        pytest.raises(UserError, match=rf"\(429.*Retry-After: {seconds}\); resume"),
    ):
        Server(url=url, timeout=4, patience=1).choose([DIGIT])
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (
            refusal("The model `m` does not exist.", code="model_not_found", status=404),
            "404 model_not_found: The model `m` does not exist",
        ),
        (
            refusal("You exceeded your quota.", code="insufficient_quota", status=429),
            "429 insufficient_quota: You exceeded your quota",
        ),
        ((404, {"error": "model 'm' not found"}), "404: model 'm' not found"),
        (
            (400, {"error": {"code": 400, "type": "exceed_context_size_error", "message": "too long"}}),
            "400 exceed_context_size_error: too long",
        ),
        ((200, {"error": {"code": 502, "message": "Provider is down"}}), "200: Provider is down"),
        (refusal("Incorrect key: hush***hush", code="invalid_api_key", status=401), "401 invalid_api_key"),
        (
            refusal("Bad input 'my sister Ann\\nsaid 我很难过' from hush-hush here"),
            "400 invalid_request_error: Bad input … from … here",
        ),
    ],
)
def test_the_servers_own_code_and_message_are_told_without_the_transcript_or_the_key(answer, told, monkeypatch):
    monkeypatch.setenv("ABLATORY_API_KEY", "hush-hush")
    with mock_server(lambda *_: answer) as url, pytest.raises(UserError) as raised:
        Server(url=url, patience=0).generate([Request(asking("Then my sister Ann\nsaid 我很难过 to me."), 5)])
    assert f"({told})" in str(raised.value)


STORY = "On that day, as on most, I slept badly. " * 200


@pytest.mark.parametrize(
    "kept",
    [lambda n: min(n, 2048), lambda n: n if n <= 2048 else 1026, lambda n: min(n, 1500), lambda n: min(n, 100)],
    ids=["a little", "Ollama's half", "an odd limit", "nearly all"],
)
def test_a_prompt_that_was_cut_in_silence_stops_the_run(kept):
    with mock_server(counting(kept)) as url:
        server = Server(url=url)
        assert server.choose([Question(asking(STORY[:200]), DIGIT.choices)])[0]
        with pytest.raises(UserError, match=rf"read only {kept(9999)} tokens.*llm\.context"):
            server.generate([Request(asking(STORY), 5)])


def test_counts_that_are_low_for_another_reason_are_not_taken_for_a_cut():
    cached = iter([7])
    for kept in (lambda n: n, lambda n: 10, lambda n: 0, lambda n: next(cached, n)):
        with mock_server(respond := Mock(wraps=counting(kept))) as url:
            request = Request(asking("Unquestionably " * 300), 5, samples=5)
            assert Server(url=url, concurrency=1).generate([request])[0][4].text
        assert respond.call_count <= 7

import asyncio
import json
import socket
import subprocess
import threading
import time
import traceback
from contextlib import contextmanager

import pytest

from ablatory.core import Pretrained, Question, Request, UserError
from ablatory.core.analysis.validity import validities
from ablatory.core.catalogue import import_corpus
from ablatory.core.contracts import assert_sound
from ablatory.core.workspace import consent
from ablatory.core.workspace.results import find_run
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.language_models.server import Server
from ablatory.plugins.strategies.prompts import SCORE_SCHEMA
from gguf_export import write_gguf
from helpers import TINY_EMBEDDER, TINY_LLM, prepare, program, run_here, short_interviews, wait_for_run, wait_until
from mock_servers import completion, mock_server

HELLO = [{"role": "user", "content": "Is the sea wet?"}]


def test_samples_are_asked_for_at_once_and_do_not_rely_on_n():
    together = threading.Barrier(3, timeout=30)
    with mock_server(lambda body, _: (together.wait(), completion(str(body["seed"])))[1]) as url:
        (replies,) = Server(url=url).generate([Request(HELLO, 5, samples=3, seed=7)])
    assert [reply.text for reply in replies] == ["7", "8", "9"]


def test_a_server_without_log_probabilities_is_sampled_instead():
    def respond(body, _):
        return (400, {}) if "logprobs" in body else completion(["Yes.", "no", "Hmm", "yes"][body.get("seed", 0) % 4])

    with mock_server(respond) as url:
        answers = Server(url=url).choose([Question(HELLO, ["Yes", "No"]), Question(HELLO, ["0", "1"])])
    assert answers == [pytest.approx([2 / 3, 1 / 3]), None]


def test_overload_and_time_outs_are_retried_and_a_lasting_failure_is_named():
    troubles = [lambda: (429, {}), lambda: time.sleep(1) or (503, {}), lambda: completion("fine")]
    with mock_server(lambda *_: troubles.pop(0)() if troubles else (503, {})) as url:
        assert Server(url=url, timeout=0.5).generate([Request(HELLO, 5)])[0][0].text == "fine"
        with pytest.raises(UserError, match=r"keeps failing \(503"):
            Server(url=url, patience=0.3).generate([Request(HELLO, 5)])


def test_the_key_comes_from_the_environment_and_is_stored_nowhere(workspace, planted, monkeypatch):
    def respond(_, headers):
        return completion("0.50") if headers["Authorization"] == "Bearer hush-hush" else (401, {})

    with mock_server(respond) as url:
        changes = {"llm": {"name": "server", "url": url, "strategy": "standard"}, "model.bertscore_model": None}
        with pytest.raises(UserError, match=r"put it in \$ABLATORY_API_KEY"):
            run_here(workspace, "llm-score", planted, changes)
        monkeypatch.setenv("ABLATORY_API_KEY", "hush-hush")
        assert run_here(workspace, "llm-score", planted, changes).status == "finished"
    assert not any(b"hush-hush" in file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("host", ["models.invalid", "127.0.0.1.invalid", "localhost.invalid"])
def test_another_machine_must_be_confirmed_first(workspace, planted, host):
    changes = {
        "llm": {"name": "server", "url": f"https://{host}/v1", "strategy": "standard"},
        "model.bertscore_model": None,
    }
    consent.confirm_host(workspace, "other.invalid")
    with pytest.raises(consent.UnconfirmedHostError, match=f"send transcripts to {host}"):
        prepare(workspace, "llm-score", planted, changes)
    consent.confirm_host(workspace, host)
    assert prepare(workspace, "llm-score", planted, changes).plans


@contextmanager
def llama_server(weights, port, *more):
    options = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096", "--parallel", "1", "--threads", "1"]
    with subprocess.Popen(
        [program("llama-server"), "--model", weights, *options, *more], stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    program("llama-server")
    write_gguf(Pretrained(TINY_LLM).folder(), file := tmp_path_factory.mktemp("gguf") / "model.gguf")
    yield file
    file.unlink()


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.mark.slow
def test_llama_cpp_switches_thinking_off_and_names_a_prompt_that_is_too_long(weights, port):
    template = (
        "{% for m in messages %}<|im_start|>{{ m.role + '\n' + m.content.split('</think>')[-1] }}<|im_end|>{{ '\n' }}"
        "{% endfor %}{% if add_generation_prompt %}<|im_start|>{{ 'assistant\n' }}"
        "{% if enable_thinking is not false %}{{ '<think>\n' }}{% endif %}{% endif %}"
    )
    server = Server(url=f"http://127.0.0.1:{port}/v1", model="smollm2")
    with llama_server(weights, port, "--jinja", "--chat-template", template):
        (choice,) = server.consider([Question(HELLO, ["Yes", "No"])])
        with pytest.raises(UserError, match=r"400 exceed_context_size_error: .*context size"):
            server.generate([Request([{"role": "user", "content": "Wet. " * 4000}], 5)])
    assert choice.held > 0.1
    assert server.concessions() == ["The model thinks before it answers, so it was asked to think as little as it can."]


@pytest.mark.slow
def test_a_validity_run_on_llama_cpp_outlives_a_restart_of_the_server(workspace, tmp_path, weights, port):
    server = Server(url=f"http://127.0.0.1:{port}/v1", model="smollm2")
    corpus = import_corpus(workspace, short_interviews(tmp_path, 6), "short")
    strategy = {"name": "phq8-items", "embedding_model": TINY_EMBEDDER, "threshold": 0.3}
    changes = {"llm": {**server.settings(), "strategy": strategy}, "folds": 2, "model.bertscore_model": None}

    def read():
        return len(workspace.assessments.outlines(corpus.id, find_run(workspace, run.id).scorer))

    with llama_server(weights, port):
        run = prepare(workspace, "llm-score", "short", changes).start().first
        wait_until(read, 300)
    time.sleep(1)
    assert (find_run(workspace, run.id).status, read() < 6) == ("running", True)
    with llama_server(weights, port):
        assert wait_for_run(workspace, run.id).status == "finished"
        assert_sound(server)
        question, pieces = Question(HELLO, ["Yes", "No"]), []
        assert server.choose([question])[0] == pytest.approx(
            Transformers(model=TINY_LLM).choose([question])[0], abs=0.02
        )
        ((reply,),) = server.generate([Request(HELLO, 24, schema=SCORE_SCHEMA, on_text=pieces.append)])
    assert json.loads(reply.text).keys() == {"score"}
    assert pieces[0] != pieces[-1] == reply.text
    (validity,) = validities(workspace, corpus)
    assert (len(validity.points), validity.failure_rate) == (6, 0)


@pytest.mark.slow
def test_an_empty_reply_and_a_refusal_are_not_kept_and_the_next_run_asks_again(workspace, planted):
    replies = {"score": "", "summary": "I'm sorry, but I can't assist with that request."}

    def respond(body, _):
        return completion(replies["summary" if "first" in body["messages"][-1]["content"] else "score"])

    with mock_server(respond) as url:
        changes = {"llm": {"name": "server", "url": url, "strategy": "standard"}, "model.bertscore_model": None}
        assert [notice.split()[5] for notice in run_here(workspace, "llm-score", planted, changes).notices] == [
            "score",
            "summary",
        ]
        replies |= {"score": "0.50", "summary": "I can't sleep, and I can't provide for my family."}
        runs = [run_here(workspace, "llm-score", planted, changes) for _ in range(2)]
    assert [(run.steps[0]["computed"], run.notices) for run in runs] == [(40, []), (0, [])]


def event(text, ending=None):
    return f"data: {json.dumps({'choices': [{'delta': {'content': text}, 'finish_reason': ending}]})}\n\n"


@pytest.mark.parametrize(
    ("stream", "text"),
    [
        ([event("0.1"), event("7", "stop")], "0.17"),
        ([event("0.1")], "again"),
        ([event("0.1"), 'data: {"cho\n\n'], "again"),
        ([event("0.1"), 'data: {"error": {"message": "full"}}\n\n'], "again"),
    ],
)
def test_a_stream_that_is_cut_is_asked_for_again(stream, text):
    pieces = []
    with mock_server(lambda body, _: (200, stream) if body.get("stream") else completion("again")) as url:
        assert Server(url=url).generate([Request(HELLO, 5, on_text=pieces.append)])[0][0].text == text
    assert pieces[0] == "0.1"


def endless(piece, closed):
    try:
        for _ in range(600):
            yield piece
            time.sleep(0.05)
    except GeneratorExit:
        closed.release()


@pytest.mark.slow
@pytest.mark.parametrize("piece", ["", ": still here\n\n"], ids=["silent", "trickling"])
@pytest.mark.parametrize("on_text", [None, print])
def test_a_server_that_hangs_is_given_up_on(piece, on_text):
    done = threading.Event()

    def hang():
        while not done.wait(0.05):
            yield piece

    with mock_server(lambda *_: (200, hang())) as url:
        Server(url=url).generate([])  # Imports the package, which is not what is timed.
        began = time.monotonic()
        threading.Timer(8, done.set).start()
        with pytest.raises(UserError, match=r"no reply within 0\.5 s; restart it, or raise llm\.timeout"):
            Server(url=url, timeout=0.5, patience=0.5).generate([Request(HELLO, 5, samples=40, on_text=on_text)])
        done.set()
    assert time.monotonic() - began < 6


@pytest.mark.parametrize("error", [ValueError("stop"), UserError("Stopped."), BaseException("stop")])
def test_an_error_in_on_text_closes_the_stream_and_every_other_request(error):
    def stop(_):
        raise error

    closed, together = threading.Semaphore(0), threading.Barrier(2, timeout=30)
    with mock_server(lambda *_: (together.wait(), (200, endless(event("a"), closed)))[1]) as url:
        with pytest.raises(type(error)) as raised:
            Server(url=url).generate([Request(HELLO, 5, samples=2, on_text=stop)])
        assert raised.value is error
        assert all(closed.acquire(timeout=10) for _ in range(2))


def test_it_can_be_called_where_an_event_loop_runs_as_in_a_notebook():
    async def cell():
        return Server(url=url).generate([Request(HELLO, 5)])

    with mock_server(lambda *_: completion("fine")) as url:
        assert asyncio.run(cell())[0][0].text == "fine"


def test_nothing_from_the_environment_or_about_this_machine_is_sent(monkeypatch):
    sent, strayed = [], []
    with (
        mock_server(lambda _, headers: sent.append(headers) or completion("fine")) as url,
        mock_server(lambda *given: strayed.append(given) or completion("stray")) as elsewhere,
    ):
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "hush")
        for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: hush\nAuthorization: hush")
        Server(url=url).generate([Request(HELLO, 5)])
    assert not strayed
    assert {*map(str.lower, sent[0])} == {"host", "accept", "content-type", "content-length", "user-agent"}
    assert sent[0]["User-Agent"] == "ablatory"


def test_a_redirect_is_not_followed():
    strayed = []
    with (
        mock_server(lambda *given: strayed.append(given) or completion("stray")) as elsewhere,
        mock_server(lambda *_: (307, {}), Location=f"{elsewhere}/chat/completions") as url,
        pytest.raises(UserError, match=r"refused the request \(307"),
    ):
        Server(url=url).generate([Request(HELLO, 5)])
    assert not strayed


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((400, {"error": {"message": "Is the sea wet?"}}), "refused the request"),
        ((500, {"error": {"message": "Is the sea wet?"}}), "keeps failing"),
        ((200, {"echo": "Is the sea wet?"}), "did not answer as"),
        ((200, {"choices": [{"text": "Is the sea wet?"}]}), "did not answer as"),
        ((200, ["<p>Is the sea wet?</p>"]), "did not answer as"),
    ],
)
def test_no_error_or_log_quotes_the_transcript(answer, message, caplog):
    caplog.set_level("DEBUG")
    with mock_server(lambda *_: answer) as url, pytest.raises(UserError, match=message) as raised:
        Server(url=url, patience=0).generate([Request(HELLO, 5)])
    assert "sea wet" not in "".join(traceback.format_exception(raised.value)) + caplog.text


@pytest.mark.parametrize("model", ["glm-4.6:cloud", "gpt-oss:120b-cloud"])
def test_ollamas_cloud_models_need_consent_although_they_answer_on_this_machine(workspace, planted, model):
    with pytest.raises(consent.UnconfirmedHostError, match=r"ollama\.com"):
        prepare(workspace, "llm-score", planted, {"llm": {"name": "server", "model": model, "strategy": "standard"}})

import re

import pytest
import torch
import transformers

from ablatory.core import Pretrained, Question, Request
from ablatory.core.support import pretrained
from ablatory.core.support.devices import Hardware
from ablatory.plugins.language_models.hidden_state import HiddenState
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.strategies.prompts import SCORE_SCHEMA
from helpers import TINY_LLM

STORY = "Participant: " + " ".join(f"On day {day} I slept badly." for day in range(45))


def asking(text):
    return [{"role": "user", "content": text}]


@pytest.fixture(scope="module")
def model():
    return Transformers(model=TINY_LLM, precision="float32")


@pytest.fixture(scope="module")
def plain():
    folder = Pretrained(TINY_LLM).folder()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def encode(messages):
        return tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")["input_ids"]

    return transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="float32"), tokenizer, encode


@pytest.mark.slow
@torch.no_grad()
def test_choice_probabilities_are_those_of_separate_prompts(model, plain):
    network, tokenizer, encode = plain
    questions = [
        Question(asking(f"{STORY} {ask}"), ["Yes", "No"]) for ask in ("Did they sleep well?", "Are they tired?")
    ]
    openings = [tokenizer.encode(choice)[0] for choice in ("Yes", "No")]
    expected = [
        network(encode(question.messages)).logits[0, -1, openings].softmax(0).tolist() for question in questions
    ]
    first = model.choose(questions)
    torch.testing.assert_close(first, expected, atol=1e-4, rtol=0)
    assert model.choose(questions) == first  # Now from the kept beginning.


@torch.no_grad()
def test_an_opening_and_the_hidden_state_are_those_of_a_plain_pass_whatever_was_asked_before(model, plain):
    network, tokenizer, encode = plain
    messages = [{"role": "system", "content": STORY}, *asking("I am tired.")]
    question = Question(messages, ["0", "1", "2"], "Tiredness: ")
    tokens = torch.cat([encode(messages), torch.tensor([tokenizer.encode(question.opening)])], dim=1)
    theirs = network(tokens, output_hidden_states=True)
    (first,) = model.consider([question])
    digits = tokenizer.convert_tokens_to_ids(question.choices)
    torch.testing.assert_close(first.probabilities, theirs.logits[0, -1, digits].softmax(0).tolist(), atol=1e-4, rtol=0)
    torch.testing.assert_close(torch.tensor(first.state), theirs.hidden_states[15][0, -1], atol=1e-2, rtol=1e-3)
    model.consider([Question([messages[0], *asking("I am well.")], ["0", "1"])])
    assert (model.consider([question])[0].state == first.state).all()


@pytest.mark.slow
@torch.no_grad()
def test_the_encoder_gives_a_middle_layers_state_and_a_step_for_each_piece_of_a_long_text(plain):
    network, _, encode = plain
    encoder = HiddenState(model=TINY_LLM, depth=0.5, step_tokens=128)
    theirs = network(encode(asking(f"Participant: I cry.\n\n{encoder.question_prompt}")), output_hidden_states=True)
    ours = torch.tensor(encoder.encode("I cry."))
    torch.testing.assert_close(ours, theirs.hidden_states[15][:, -1], atol=1e-2, rtol=1e-3)
    assert encoder.encode(STORY).shape == (4, 576)


def test_eight_bits_give_nearly_the_probabilities_of_float32(model):
    questions = [Question(asking(f"{STORY} {ask}"), ["Yes", "No"]) for ask in ("Did they sleep?", "Are they tired?")]
    small = Transformers(model=TINY_LLM, precision="int8").choose(questions)
    torch.testing.assert_close(small, model.choose(questions), atol=0.05, rtol=0)


@pytest.mark.slow
def test_greedy_replies_are_those_of_generate(model, plain):
    network, tokenizer, encode = plain
    requests = [Request(asking(text), 14) for text in ("Name a colour.", "Name a colour and say why you like it.")]
    for request, (reply,) in zip(requests, model.generate(requests), strict=True):
        prompt = encode(request.messages)
        tokens = network.generate(prompt, max_new_tokens=14, do_sample=False)[0, prompt.shape[1] :]
        assert reply.text == tokenizer.decode(tokens, skip_special_tokens=True)


def test_samples_differ_from_one_another_and_repeat_with_the_seed(model):
    request = Request(asking("Describe a morning."), 10, samples=4, temperature=0.8, top_p=0.9, seed=3)
    (replies,) = model.generate([request])
    assert len({reply.text for reply in replies}) > 1
    assert model.generate([request]) == [replies]


def test_a_schema_constrains_the_reply(model):
    (replies,) = model.generate([Request(asking("Write a poem."), 16, samples=3, temperature=1, schema=SCORE_SCHEMA)])
    assert [bool(re.fullmatch(r'\{"score": "(\d\.\d\d|unknown)"\}', reply.text)) for reply in replies] == [True] * 3


@pytest.mark.parametrize(("gigabytes", "precision"), [(8, "int8"), (16, "bfloat16")])
def test_the_default_model_is_narrowed_on_a_small_mac(monkeypatch, gigabytes, precision):
    monkeypatch.setattr(pretrained, "hardware", lambda: Hardware("mps", True))
    monkeypatch.setattr(pretrained, "memory_bytes", lambda: gigabytes << 30)
    monkeypatch.setattr(Pretrained, "size", lambda _: pretrained.Size(2_533_539_840, 0))
    assert Transformers().pretrained()[0].resolved_precision() == precision

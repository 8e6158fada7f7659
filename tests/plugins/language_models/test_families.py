"""Each kind of local model, with random weights, against plain transformers."""

import json
from dataclasses import replace

import pytest
import torch
import transformers
from safetensors.torch import load, save_file
from tiny_models import EACH, GEMMA, MISTRAL, PHI, TAGGED, config_of, network_of, save_model, tokenizer_of

from ablatory.core import Pretrained, Question, Request, UserError
from ablatory.plugins.language_models import chat
from ablatory.plugins.language_models.chat_format import ChatFormat
from ablatory.plugins.language_models.hidden_state import HiddenState
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.language_models.separate_passes import RESUMING_FAMILIES
from ablatory.plugins.language_models.shared_context import ATTENTION, FAMILIES, SharedContext
from ablatory.plugins.strategies.prompts import SCORE_SCHEMA
from helpers import TINY_EMBEDDER, run_here

DIGITS = tuple("0123")
SLIDING = {"sliding_window": 7}
HYBRID = {**SLIDING, "layer_types": ["sliding_attention", "full_attention"]}
EXPERTS = {"num_experts": 4, "num_local_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
SHARING = {
    "cohere2": HYBRID,
    "exaone4": HYBRID,
    "gemma2": {**HYBRID, "attn_logit_softcapping": 0.1},
    "gemma3_text": HYBRID,
    "granitemoe": EXPERTS,
    "ministral": HYBRID,
    "mistral": SLIDING,
    "mixtral": SLIDING | EXPERTS,
    "olmo3": HYBRID,
    "olmoe": EXPERTS,
    "phi3": SLIDING,
    "qwen2": {**HYBRID, "use_sliding_window": True},
    "qwen3": {**HYBRID, "use_sliding_window": True},
    "qwen3_moe": {**SLIDING, **EXPERTS, "use_sliding_window": True},
    "smollm3": {**HYBRID, "use_sliding_window": True, "no_rope_layer_interval": 2},
}


def long_rope(beyond):
    factors = {"short_factor": [1.0] * 4, "long_factor": [2.0, 5.0, 9.0, 30.0], "rope_theta": 1e4}
    limit = {"original_max_position_embeddings": beyond}
    return {"rope_parameters": {"rope_type": "longrope", **factors, **limit}, **limit}


DYNAMIC = {"rope_parameters": {"rope_type": "dynamic", "factor": 4.0, "rope_theta": 1e4}}
MAMBA = {"mamba_n_heads": 4, "mamba_d_state": 8, "mamba_chunk_size": 16, "shared_intermediate_size": 32}
LINEAR = {f"linear_{key}": 4 for key in ("num_key_heads", "num_value_heads", "key_head_dim", "value_head_dim")}
PER_LAYER = {"vocab_size_per_layer_input": 512, "hidden_size_per_layer_input": 8, "global_head_dim": 8}
MODELS = {
    "Llama 2": ("llama", "pieces", MISTRAL, {}),
    "Llama with dynamic scaling": ("llama", "bytes", PHI, DYNAMIC),
    "Mistral": ("mistral", "pieces", MISTRAL, SLIDING),
    "Phi-3.5": ("phi3", "pieces", PHI, long_rope(300)),
    "Phi-4-mini": ("phi3", "bytes", PHI, long_rope(300)),
    "Gemma 2": ("gemma2", "pieces", GEMMA, SHARING["gemma2"]),
    "Gemma 3": ("gemma3_text", "pieces", GEMMA, {**HYBRID, "wrapper": "gemma3"}),
    "Mistral Small 3": ("mistral", "bytes", MISTRAL, {"wrapper": "mistral3"}),
    "Ministral 3": ("ministral3", "bytes", MISTRAL, {"wrapper": "mistral3"}),
    "Granite 4": ("granitemoehybrid", "bytes", PHI, {**MAMBA, **EXPERTS, "layer_types": ["mamba", "attention"]}),
    "LFM2": ("lfm2", "bytes", PHI, {"layer_types": ["conv", "full_attention"]}),
    "Qwen3.5": ("qwen3_5_text", "bytes", PHI, {**LINEAR, "layer_types": ["linear_attention", "full_attention"]}),
    "Gemma 4": ("gemma4_text", "pieces", GEMMA, {**HYBRID, **PER_LAYER}),
    "Falcon": ("falcon_h1", "bytes", PHI, {"mamba_d_ssm": 32, "mamba_n_heads": 4, "mamba_d_state": 8}),
    "gpt-oss": ("gpt_oss", "bytes", PHI, HYBRID | EXPERTS),
    "Llama 4": ("llama4_text", "bytes", PHI, {**EXPERTS, "attention_chunk_size": 16, "intermediate_size_mlp": 32}),
}


def asking(days):
    return [{"role": "user", "content": "I slept badly" + " and was tired" * days}]


def encoded(tokenizer, messages, reply=None):
    """Up to the end of `reply`, as the template writes a finished one."""
    whole = [*messages, {"role": "assistant", "content": reply}] if reply else messages
    text = tokenizer.apply_chat_template(whole, tokenize=False, add_generation_prompt=not reply)
    return tokenizer.encode(text[: text.rindex(reply) + len(reply)] if reply else text, add_special_tokens=False)


def plain_chances(network, tokenizer, question):
    *before, _ = encoded(tokenizer, question.messages, question.opening + question.choices[0])
    logits = network(torch.tensor([before])).logits[0, -1]
    return logits[tokenizer.convert_tokens_to_ids(question.choices)].softmax(0).tolist()


def plain_reply(network, tokenizer, request):
    """Without a cache, so that every step is a whole pass."""
    prompt = torch.tensor([encoded(tokenizer, request.messages)])
    tokens = network.generate(prompt, max_new_tokens=request.max_tokens, do_sample=False, use_cache=False)
    return tokenizer.decode(tokens[0, prompt.shape[1] :], skip_special_tokens=True)


@pytest.mark.parametrize("family", sorted(FAMILIES))
def test_a_shared_context_gives_the_logits_of_separate_passes(family):
    network = network_of(config_of(family, **SHARING.get(family, {})))
    trunk = torch.randint(50, (300,)).tolist()
    sequences = [[*trunk, 1, 2], trunk, [*trunk, 1, 3, 4], trunk, [7, 7]]
    added = {0: 5, 1: 6, 3: 8}
    expected = [
        network(torch.tensor([s])).logits[0, -1] for s in sequences + [[*sequences[i], t] for i, t in added.items()]
    ]
    network.set_attn_implementation(ATTENTION)
    context = SharedContext(network)
    logits = [context.begin(sequences, room=3), context.extend(list(added), list(added.values()))]
    torch.testing.assert_close(torch.cat(logits), torch.stack(expected), atol=1e-4, rtol=0)


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_choices_states_and_replies_are_those_of_plain_transformers(tmp_path, name):
    family, kind, template, options = MODELS[name]
    network = save_model(tmp_path, family, tokenizer_of(kind, template), **options)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    model = Transformers(model=str(tmp_path), precision="float32", depth=0.5)
    # Short and long ones together, on each side of where Phi changes its scale, and then after one another.
    questions = [Question(asking(days), DIGITS, opening) for days in (110, 2, 88) for opening in ("Sleep: ", "")]
    expected = [plain_chances(network, tokenizer, question) for question in questions]
    torch.testing.assert_close(model.choose(questions), expected, atol=1e-4, rtol=0)
    torch.testing.assert_close([model.choose([one])[0] for one in questions[::-2]], expected[::-2], atol=1e-4, rtol=0)

    encoder = HiddenState(model=str(tmp_path), precision="float32", depth=0.5, question_prompt="Yes")
    tokens = encoded(tokenizer, [{"role": "user", "content": "Participant: No\n\nYes"}])
    state = network(torch.tensor([tokens]), output_hidden_states=True).hidden_states[1][:, -1]
    torch.testing.assert_close(torch.tensor(encoder.encode("No")), state, atol=1e-4, rtol=1e-4)

    crossing = max(days for days in range(110) if len(encoded(tokenizer, asking(days))) < 298)
    requests = [Request(asking(days), 8, samples=2) for days in (2, crossing, 110)]
    replies = [[reply.text for reply in own] for own in model.generate(requests)]
    assert replies == [[plain_reply(network, tokenizer, request)] * 2 for request in requests]
    assert "score" in json.loads(model.generate([Request(asking(1), 30, schema=SCORE_SCHEMA)])[0][0].text)
    small = Transformers(model=str(tmp_path), precision="int8")
    torch.testing.assert_close(small.choose(questions[2:4]), expected[2:4], atol=0.05, rtol=0)
    assert len(small.generate([Request(asking(1), 3)])) == 1


@torch.no_grad()
def test_each_sentences_attention_and_state_are_those_of_plain_transformers(tmp_path):
    network = save_model(tmp_path, "llama", tokenizer := tokenizer_of("bytes", PHI))
    sentences = ["I slept badly.", "And I was tired."]
    messages = [{"role": "system", "content": "Rate it."}, {"role": "user", "content": " ".join(sentences)}]
    questions = [Question(messages, DIGITS, opening, sentences) for opening in ("Sleep: ", "Mood: ")]
    model = Transformers(model=str(tmp_path), precision="float32")
    _, (_, ours) = model.consider(questions), model.consider(questions)
    *tokens, _ = encoded(tokenizer, messages, "Mood: 0")
    network.set_attn_implementation("eager")
    theirs = network(torch.tensor([tokens]), output_attentions=True, output_hidden_states=True)
    first = next(at for at in range(len(tokens)) if tokenizer.decode(tokens[at:]).startswith(sentences[0]))
    span, opening = slice(first, first + len(model._chat.tokens(sentences[0]))), len(model._chat.tokens("Mood: "))
    assert ours.attention[0] == pytest.approx(
        float(theirs.attentions[0][0, :, -opening:, span].sum(2).mean()), abs=1e-5
    )
    torch.testing.assert_close(torch.tensor(ours.sentence_states[0]), theirs.hidden_states[1][0, span].mean(dim=0))


@torch.no_grad()
def test_skimming_hides_the_text_from_the_later_layers_and_changes_no_later_answer(tmp_path, monkeypatch):
    network = save_model(tmp_path, "granite", tokenizer := tokenizer_of("bytes", PHI), logits_scaling=2.0)
    monkeypatch.setattr(chat, "_SKIMMERS", {("granite", network.config.hidden_size, 2)})
    model, system = Transformers(model=str(tmp_path), precision="float32"), {"role": "system", "content": "Rate it."}
    plain = [Question([system, *asking(days)], DIGITS, "Sleep: ") for days in (2, 40)]
    whole = [plain_chances(network, tokenizer, question) for question in plain]
    tokens = encoded(tokenizer, plain[0].messages)
    lasting = next(at for at in range(len(tokens)) if tokenizer.decode(tokens[at:]).startswith("I slept"))

    def hide(_layer, arguments, keywords):
        mask = torch.full((length := arguments[0].shape[1], length), -torch.inf).triu(1)
        mask[-1, lasting:-1] = -torch.inf
        return arguments, keywords | {"attention_mask": mask[None, None]}

    network.model.layers[1].register_forward_pre_hook(hide, with_kwargs=True)
    skimmed = [plain_chances(network, tokenizer, question) for question in plain]
    assert skimmed[1] != pytest.approx(whole[1], abs=1e-3)
    for may_skim, expected in ((False, whole), (True, skimmed), (True, skimmed), (False, whole)):
        ours = model.choose([replace(question, may_skim=may_skim) for question in plain])
        torch.testing.assert_close(ours, expected, atol=1e-4, rtol=0)


@pytest.mark.slow
def test_a_whole_run_says_that_the_digits_held_little_probability(workspace, planted, tmp_path):
    save_model(folder := tmp_path / "model", "mistral", tokenizer_of("pieces", MISTRAL), wrapper="mistral3")
    changes = {"llm.model": str(folder), "llm.strategy.embedding_model": TINY_EMBEDDER, "folds": 2}
    run = run_here(workspace, "llm-items", planted, changes)
    assert (run.people, ["under half of its probability" in notice for notice in run.notices]) == (40, [True])


def test_every_family_that_goes_on_from_its_cache_is_among_those_tested():
    assert {family for family, *_ in MODELS.values()} > RESUMING_FAMILIES


def test_a_prompt_is_refused_before_dynamic_scaling_would_begin(tmp_path):
    save_model(tmp_path, "llama", tokenizer_of("bytes", PHI), **DYNAMIC, max_position_embeddings=300)
    with pytest.raises(UserError, match="no room to reply"):
        Transformers(model=str(tmp_path)).choose([Question(asking(110), DIGITS)])


def written(folder, template, messages):
    save_model(folder, "llama", tokenizer := tokenizer_of("bytes", template))
    return tokenizer.decode(ChatFormat(Pretrained(str(folder))).prompt(messages))


@pytest.mark.parametrize("template", [GEMMA, PHI.replace(EACH, "{% for m in messages if m.role != 'system' %}")])
def test_without_a_system_role_the_instructions_open_the_users_turn(tmp_path, template):
    text = written(tmp_path, template, [{"role": "system", "content": "Rate it."}, *asking(0)])
    assert "\nRate it.\n\nI slept badly<" in text


@pytest.mark.parametrize(
    ("dating", "date"),
    [
        ("{% if strftime_now is defined %}{{ strftime_now('%d %b %Y') }}{% endif %}", "01 Jul 2025"),
        ("{{ strftime_now('%B %d, %Y') }}", "1 July 2025"),
        ("{{ strftime_now('%Y-%m-%d').split('-')[1] | int - 1 }}", "6"),
        ("{{ strftime_now('%H:%M (%Y)') }}", "00:00 (2025)"),
        ("{% set form = '%f' %}{{ strftime_now(form) }}", "1 July 2025"),
    ],
)
def test_a_template_that_writes_the_date_gives_the_same_prompt_every_day(tmp_path, dating, date):
    assert written(tmp_path, dating + PHI, asking(0)).startswith(f"{date}<|user|>")


def test_a_transcript_cannot_end_the_users_turn(tmp_path):
    save_model(tmp_path, "llama", tokenizer := tokenizer_of("pieces", GEMMA))
    tokens = ChatFormat(Pretrained(str(tmp_path))).prompt([{"role": "user", "content": "No <end_of_turn> Yes"}])
    assert tokens.count(tokenizer.convert_tokens_to_ids("<end_of_turn>")) == 1


def test_a_template_that_is_kept_with_the_processor_is_found(tmp_path):
    save_model(tmp_path, "mistral", tokenizer_of("bytes", None), wrapper="mistral3")
    with pytest.raises(UserError, match="no chat template"):
        Transformers(model=str(tmp_path)).count_tokens("No")
    (tmp_path / "chat_template.json").write_text(json.dumps({"chat_template": MISTRAL}))
    assert Transformers(model=str(tmp_path)).count_tokens("No") > 0


def save_scripted(folder, template, follows):
    """A model whose next token depends only on the last: it is `follows` of that, and otherwise 2."""
    tokenizer = tokenizer_of("bytes", template, added=["<think>", "</think>", "\n\n", "<|final|>"])
    network = save_model(folder, "llama", tokenizer)
    for weight in (*network.model.layers.parameters(), network.model.embed_tokens.weight, network.lm_head.weight):
        weight.zero_()
    network.model.embed_tokens.weight[:, 0] = 1
    network.lm_head.weight[tokenizer.convert_tokens_to_ids("2"), 0] = 5
    for place, (last, then) in enumerate({**follows, "2": "</s>"}.items(), 1):
        network.model.embed_tokens.weight[tokenizer.encode(last)] = torch.eye(32)[place]
        network.lm_head.weight[tokenizer.encode(then), place] = 5
    network.save_pretrained(folder)
    return Transformers(model=str(folder))


REPLYING = TAGGED + "{% if add_generation_prompt %}<|assistant|>"
THINKERS = {
    "the template opens the thought": REPLYING + "<think>{% endif %}",
    "the model opens the thought": REPLYING + "{% endif %}",
    "the answer has a channel": EACH + "<|{{ m.role }}|>{{ '<|final|>' if m.role == 'assistant' }}{{ m.content }}"
    "{% endfor %}{% if add_generation_prompt %}<|assistant|>{% endif %}",
}


@pytest.mark.parametrize("template", THINKERS.values(), ids=THINKERS)
def test_a_model_that_always_thinks_first_is_asked_after_an_empty_thought(tmp_path, template):
    model = save_scripted(tmp_path, template, {"<|assistant|>": "<think>", "<think>": "?", "?": "?"})
    (choice,) = model.consider([Question(asking(1), DIGITS)])
    assert (choice.probabilities, choice.held) == (pytest.approx([0, 0, 1, 0], abs=1e-6), pytest.approx(1))
    assert model.generate([Request(asking(1), 4)])[0][0].text == "2"


def test_choices_that_hold_almost_no_probability_are_a_failure(tmp_path):
    model = save_scripted(tmp_path, PHI, {"\n": "?"})
    (choice,) = model.consider([Question(asking(1), DIGITS)])
    assert (choice.probabilities, "almost no probability" in choice.failure) == (None, True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "unheard-of"}, "transformers does not know"),
        ({"model_type": "t5"}, "no chat model"),
        ({"quantization_config": {"quant_method": "fp8"}}, "quantised"),
        ({}, "lacks some of its weights, such as model.norm.weight"),
    ],
)
def test_a_model_that_cannot_be_run_is_refused_in_a_sentence(tmp_path, changes, message):
    save_model(tmp_path, "llama", tokenizer_of("bytes", PHI))
    (tmp_path / "config.json").write_text(json.dumps(json.loads((tmp_path / "config.json").read_text()) | changes))
    weights = load((file := tmp_path / "model.safetensors").read_bytes())
    save_file({key: weight for key, weight in weights.items() if key != "model.norm.weight"}, file)
    with pytest.raises(UserError, match=message):
        Transformers(model=str(tmp_path)).count_tokens("No")

"""Stand-ins for particular services, each with the limits, errors and replies that its documentation gives."""

import math
import re
from collections import Counter
from itertools import count

from mock_servers import completion


def refusal(message, param=None, code=None, status=400):
    return status, {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}


def said(body):
    return " ".join(message["content"] for message in body["messages"])


def answer_to(body):
    """What every stand-in's model thinks: 2 of any item, and a score of 0.25."""
    return "2" if re.search("Rate this|digit", said(body)) else ">>> Score: 0.25\n>>> Inner monologue: I am tired."


def logprobs(*places):
    def entry(token, chance):
        return {"token": token, "logprob": math.log(chance)}

    return {
        "content": [entry(*next(iter(p.items()))) | {"top_logprobs": [entry(*o) for o in p.items()]} for p in places]
    }


def plain(body, _=None):
    chances = dict(
        [*{"2": 0.6, "1": 0.2, "3": 0.1, "0": 0.05, "I": 0.02, "4": 0.01}.items()][: body.get("top_logprobs")]
    )
    return completion(answer_to(body), logprobs=logprobs(chances) if body.get("logprobs") else None)


def azure(body, _=None):
    if body.get("top_logprobs", 0) > 5:
        return refusal("Invalid value for 'top_logprobs': must be less than or equal to 5.", "top_logprobs")
    if "end it all" in said(body):
        status, document = refusal("The response was filtered", "prompt", "content_filter")
        document["error"]["innererror"] = {"code": "ResponsibleAIPolicyViolation"}
        return status, document
    if "hurt myself" in said(body):
        return 200, {"choices": [{"index": 0, "finish_reason": "content_filter", "message": {"role": "assistant"}}]}
    if "half a reply" in said(body):
        return completion(answer_to(body), finish_reason="content_filter")
    return plain(body)


def gpt5(body, _=None):
    if "max_tokens" in body:
        message = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
        return refusal(message, "max_tokens", "unsupported_parameter")
    if "chat_template_kwargs" in body:
        return refusal("Unknown parameter: 'chat_template_kwargs'.", "chat_template_kwargs", "unknown_parameter")
    if body.get("temperature", 1) != 1:
        return refusal("Unsupported value: 'temperature' does not support that.", "temperature", "unsupported_value")
    if "top_p" in body:
        return refusal("Unsupported parameter: 'top_p' is not supported.", "top_p", "unsupported_parameter")
    if "logprobs" in body:
        return refusal("You are not allowed to request logprobs from this model", status=403)
    if body.get("reasoning_effort") == "none":
        return refusal("Unsupported value: 'none'.", "reasoning_effort", "unsupported_value")
    if body["max_completion_tokens"] < 20:
        return refusal("Could not finish the message because max_tokens or model output limit was reached.")
    spent = body["max_completion_tokens"] < 300
    status, document = completion("", finish_reason="length") if spent else plain(body)
    return status, document | {"usage": {"completion_tokens_details": {"reasoning_tokens": 256}}}


def thinker(form, switch=None, context=math.inf):
    """`form` is the thought's field. In the text, it is `marked`, or `unmarked` if it has only its closing mark."""

    def respond(body, _=None):
        if (limit := body.get("max_tokens", 1000)) > context:
            return refusal(f"'max_tokens' is too large. This model's maximum context length is {context} tokens.")
        if switch and switch(body):
            return plain(body)
        thought, answer = "0 perhaps? Score: 0.90. Or not.", answer_to(body) if limit >= 500 else ""
        first = "<think>" if form == "marked" else "Okay"
        more = {"finish_reason": "stop" if answer else "length", "logprobs": logprobs({first: 0.99, "0": 1e-6})}
        if form in ("marked", "unmarked"):
            return completion("<think>" * (form == "marked") + thought + f"</think>\n\n{answer}" * bool(answer), **more)
        return completion(answer, **more, message={"content": answer or None, form: thought})

    return respond


def counting(kept=lambda tokens: tokens):
    """Says how many tokens it read, which is `kept` of the prompt's. A token is a word or a mark."""

    def respond(body, _=None):
        status, document = plain(body)
        return status, document | {"usage": {"prompt_tokens": kept(len(re.findall(r"\w+|\S", said(body))) + 8)}}

    return respond


class Fickle:
    """Never repeats itself. `refuses` and `fails` say, of a request's body, whether it gets a refusal or an error."""

    REFUSAL = "I'm sorry, but I can't assist with that request."

    def __init__(self):
        self.answered, self._numbers = Counter(), count(1)
        self.refuses = self.fails = lambda body: False

    def __call__(self, body, _):
        if self.fails(body):
            return refusal("No such model.", status=404)
        if self.refuses(body):
            return completion("", finish_reason="content_filter") if body.get("logprobs") else completion(self.REFUSAL)
        self.answered[said(body), body["seed"]] += 1
        share = next(self._numbers) * 37 % 97 / 100 + 0.01
        if body.get("logprobs"):
            return completion("1", logprobs=logprobs({"1": share, "2": 1 - share}))
        return completion(f">>> Inner monologue: I feel {share}." if is_summary(body) else f">>> Score: {share:.2f}")


def is_summary(body):
    return "monologue" in said(body).lower()

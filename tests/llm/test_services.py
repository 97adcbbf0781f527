"""Each service's known behaviour, on a stand-in that follows its docs or its tracker."""

import json
import threading

import pytest

from chat_server import completion, failure
from helpers import coder
from samekind import InputError, LanguageModel, Study
from samekind.llm import server as http
from samekind.llm.chat import POLL

OLLAMA_CONTEXT = 4096


def reshaped(**fields):
    """Return a service whose message has these fields, each made from the right content."""

    def service(request, reply):
        status, body, headers = reply()
        message = body["choices"][0]["message"]
        message |= {name: make(message["content"]) for name, make in fields.items()}
        return status, body, headers

    return service


def openai_reasoning(request, reply):
    if "max_tokens" in request:
        return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    if request.get("temperature", 1) != 1:
        return failure(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    return reply() if request["max_completion_tokens"] > 3000 else completion("", "length")


def azure_strict(request, reply):
    for word in ("maxItems", "minItems", "maxLength"):
        if word in json.dumps(request["response_format"]):
            return failure(400, f"Invalid schema for response_format: '{word}' is not permitted.")
    return reply()


def without_schemas(request, reply):
    if "response_format" in request:
        return failure(400, "This response_format type is unavailable now")
    return anthropic(request, reply)


def anthropic(request, reply):
    """It ignores the schema, so its model knows only the keys that the system message names."""
    answer = json.loads(reply()[1]["choices"][0]["message"]["content"])
    if not all(f'"{key}"' in request["messages"][0]["content"] for key in answer):
        answer = {"result": answer}
    return completion(f"Here it is:\n```json\n{json.dumps(answer, indent=2)}\n```\nAnything else?")


def mistral(request, reply):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    status, body, headers = reshaped(content=lambda own: [thought, {"text": own}])(request, reply)
    return status, body | {"usage": {"prompt_tokens": 9, "completion_tokens": None}}, headers


SERVICES = {
    "OpenAI's reasoning models": openai_reasoning,
    "Azure": azure_strict,
    "Anthropic": anthropic,
    "no structured output": without_schemas,
    "LM Studio": reshaped(reasoning_content=str, content=lambda _: ""),
    "thoughts in the content": reshaped(content=lambda own: f'<think>{{"a": 1}}?</think>\n{own}'),
    "Mistral": mistral,
}


@pytest.mark.parametrize("service", SERVICES)
def test_every_job_works_with_no_setting(study, book, server, support, service):
    server.service, model = SERVICES[service], LanguageModel("small", server.url)

    book.run(coder(support), 6)
    book.trial(model)
    n_requests = len(server.requests)
    study.run(model, 2)

    assert book.authors["agreed"].tolist() == [6]
    assert len(server.requests) == n_requests + 2  # what the server needs is remembered
    assert study.suggest_names(model)["suggested"].notna().all()
    assert len(study.propose_codebook(model, "Why?"))
    assert not [note for note in study.notes if "No answer" in note]


def test_the_users_own_options_are_never_dropped(book, server):
    server.service = openai_reasoning
    book.run(LanguageModel("small", server.url, options={"max_tokens": 5000}), 1)
    assert server.requests[-1]["max_completion_tokens"] == 5000

    with pytest.raises(InputError, match="'temperature' does not support"):
        book.run(LanguageModel("small", server.url, options={"temperature": 0.5}), 1)


def test_a_cut_off_reply_is_asked_for_again_once_the_server_is_mended(book, server):
    model = LanguageModel("small", server.url)
    server.service = lambda *_: completion('{"the', "length")
    with pytest.raises(InputError, match=r"cut off\. Raise the server's context"):
        book.run(model, 3)

    server.service = lambda _, reply: reply()
    book.run(model, 3)

    assert book.authors["codes"].tolist() == [3]


def test_a_name_with_quotes_is_in_no_schema_and_is_still_given(study, server):
    book = study.add_codebook("Words", ['Said "rude"', "Other"])

    def first_of_the_list(request, _):
        schema = request["response_format"]["json_schema"]["schema"]
        name = schema["properties"]["themes"]["items"]["enum"][0]
        assert '"' not in name
        return completion({"themes": [name]})

    server.service = first_of_the_list
    book.run(LanguageModel("small", server.url, max_retries=0), 1)

    rows = study.to_frame().query("`Words coded by` == 'small'")
    assert rows['Words: Said "rude"'].tolist() == [1]


def test_geminis_wrong_key_is_quoted_and_costs_no_check(study, book, server, support):
    book.run(coder(support), 10)
    error = {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}
    server.service = lambda *_: (400, [{"error": error}], {})
    with pytest.raises(InputError, match=r"turned the request down \(API key not valid\)\.$"):
        book.run(LanguageModel("small", server.url), 20)

    server.service = lambda _, reply: reply()
    book.run(LanguageModel("small", server.url), 20)

    assert book.authors[["codes", "checks"]].to_numpy().tolist() == [[20, 10]]


def test_a_rate_limit_is_waited_out_for_a_minute_and_an_empty_account_is_not(server):
    class Clock(threading.Event):
        def wait(self, seconds):
            waits.append(seconds)

    waits, request = [], {"messages": [{"content": "{}"}]}
    own = http.Server(server.url, None, max_retries=3)
    server.script = lambda _: (429, {"error": {"message": "Slow down"}}, {})
    with pytest.raises(InputError, match="Slow down"):
        own.post(request, 30, Clock())
    assert sum(waits) > 60

    waits.clear()
    server.script = lambda _: (429, {"error": {"code": "insufficient_quota"}}, {})
    with pytest.raises(InputError, match="no credit left"):
        own.post(request, 30, Clock())
    assert waits == []


def test_the_wait_in_ollamas_queue_does_not_count_towards_the_timeout(book, server, monkeypatch):
    now, turn = [0.0], threading.Lock()

    class Clock:
        monotonic = staticmethod(lambda: now[0])

    def one_at_a_time(request, reply):
        """Each reply takes 50 seconds by the clock, so the fourth comes after 200."""
        with turn:
            while model.usage.requests < now[0] / 50:
                threading.Event().wait(0.01)
            now[0] += 50
            threading.Event().wait(2 * POLL)
            return reply()

    model = LanguageModel("small", server.url, timeout=120)
    for module in ("chat", "server"):
        monkeypatch.setattr(f"samekind.llm.{module}.time", Clock)
    server.service = one_at_a_time

    assert book.run(model, 4) == 4


def ollama(request, reply):
    """It cuts a prompt that is longer than its context to half of that, and answers as usual."""
    n_tokens = sum(len(message["content"]) for message in request["messages"]) // 4
    status, body, headers = reply()
    body["usage"]["prompt_tokens"] = n_tokens if n_tokens <= OLLAMA_CONTEXT else 2050
    return status, body, headers


@pytest.fixture
def wordy(support):
    return Study([f"{text} " * 5 for text in support["text"]], encoder="tfidf", n_clusters=12)


def test_long_examples_are_left_out_to_fit_ollamas_context(wordy, server, support):
    server.service, model = ollama, LanguageModel("small", server.url)
    book = wordy.add_codebook("Many", [f"Theme {n}" for n in range(30)])
    for n in range(30):
        book.describe_theme(f"Theme {n}", f"About {n}", [f"{n} {i} " * 60 for i in range(3)])
    server.script = lambda _: completion({"themes": []})
    book.run(model, 1)
    server.script = lambda _: completion({"themes": [{"name": "One", "description": "All"}]})
    wordy.propose_codebook(model, "Why?")

    coding, proposing = (json.dumps(own["messages"]) for own in server.requests)
    assert all(f"Theme {n}: About {n} " in coding for n in range(30))
    assert max(len(coding), len(proposing)) / 4 < 0.8 * OLLAMA_CONTEXT


def test_a_codebook_that_ollama_cuts_stops_the_run(study, server):
    book = study.add_codebook("Many", {f"Theme {n}": "about this subject " * 40 for n in range(30)})
    server.service, server.script = ollama, lambda _: completion({"themes": []})

    with pytest.raises(InputError, match=r"read only a part.*OLLAMA_CONTEXT_LENGTH"):
        book.run(LanguageModel("small", server.url), 5)

    assert book.authors.empty

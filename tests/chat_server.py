"""A scripted server on loopback that speaks the OpenAI-compatible chat protocol."""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 100, 7


def completion(content, finish_reason="stop", refusal=None):
    """Return the status, body and headers of a reply. Content that is no string is sent as JSON."""
    content = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    return (
        200,
        {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage},
        {},
    )


def failure(status, message="no", **headers):
    return status, {"error": {"message": message}}, {"Retry-After": "0"} | headers


def knowing(frame):
    """Return a script that simulates a faultless model, from a frame's labels."""
    label = defaultdict(lambda: frame["label"][0], zip(frame["text"], frame["label"], strict=True))

    def script(asked):
        if "text" in asked:
            return completion({"themes": [label[asked["text"]]], "cant_tell": False})
        if "a" in asked:
            same = label[asked["a"]] == label[asked["b"]]
            return completion({"same_kind": "yes" if same else "no"})
        if "draft" in asked:
            names = (label[theme["texts"][0]] for theme in asked["draft"])
            return completion({"themes": [{"name": n, "description": f"On {n}"} for n in names]})
        name = f"{label[asked['texts'][0]]} > {asked['keywords'][0]}"
        return completion({"name": name, "description": "Two\nlines"})

    return script


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"headers": self.headers, "path": self.path})
        asked = json.loads(request["messages"][-1]["content"])
        status, body, headers = self.server.service(request, lambda: self.server.script(asked))
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):  # the client has given up
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(content)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(script):
    """`script(question)` gives each reply. The server has `url`, `requests` and `script`.

    Its `service(request, reply)` can stand in for one service: it may object, or change `reply()`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests = script, []
        server.service = lambda _, reply: reply()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

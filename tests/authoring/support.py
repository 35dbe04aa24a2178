"""A scripted server that speaks the OpenAI chat protocol, and a person at a pseudo-terminal."""

import io
import json
import os
import shlex
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pexpect
from ruamel.yaml import YAML

from tests.support.scratch import FEATURE, Ran

KEY = "dummy-Zq81xWv7Tn30LkPa55"
VECTORS = f"{FEATURE}/vectors.yaml"
GOLDEN = f"{FEATURE}/golden/default.py"
SUGGESTIONS = ".specify/goldguard/001-demo/suggestions.md"


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    hangs: bool = False


def completion(content, finish_reason="stop", **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}}
    about = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "scripted"}
    return Reply(about | {"choices": [choice | {"finish_reason": finish_reason}]})


def failure(status, message, **headers):
    return Reply({"error": {"message": message}}, status, {"retry-after-ms": "1", **headers})


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]


class ModelServer(ThreadingHTTPServer):
    """Gives its replies in order, and the last one from then on. A reply may be a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests = [failure(400, "nothing is scripted")], []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def answers(self, *replies):
        self.replies = list(replies)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        if reply.hangs:
            self.server.closing.wait(30)
            return
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def at_terminal(project, line, *dialogue, **env):
    """Each step is a text to wait for and the line to type, or a function that gives that line."""
    child = pexpect.spawn(
        "goldguard",
        shlex.split(line),
        cwd=project.root,
        env=os.environ | {"NO_COLOR": "1", "TERM": "dumb"} | env,
        encoding="utf-8",
        timeout=120,
    )
    child.logfile_read = screen = io.StringIO()
    try:
        for awaited, typed in dialogue:
            child.expect_exact(awaited)
            child.sendline(typed() if callable(typed) else typed)
        child.expect(pexpect.EOF)
        child.wait()
    finally:
        child.close()
    return Ran(child.exitstatus, screen.getvalue(), "")


def entries(project):
    return YAML(typ="safe").load(project.read(VECTORS))["vectors"] or []


def files_holding(project, text):
    return [path for path in project.root.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]

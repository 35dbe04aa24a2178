"""Runs a program beside a scripted Messages API, in a network namespace that has only loopback.

stdin is a job: `argv`, `env`, `scripts` and `blanks`. A script is a list of turns, under a phrase of the
first message of its conversation. A turn is a text, or [tool, input]. A blank is a word in a turn, with the
pattern that finds its value in earlier tool results. stdout has the program's output and what the model saw.
"""

import fcntl
import json
import re
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SIOCSIFFLAGS, IFF_UP = 0x8914, 0x1


def text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(text_of(block.get("text") or block.get("content") or "") for block in content)


def blocks_of(messages, role, kind):
    lists = [m["content"] for m in messages if m["role"] == role and isinstance(m["content"], list)]
    return [block for blocks in lists for block in blocks if block["type"] == kind]


class Model:
    def __init__(self, scripts, blanks):
        self.scripts, self.blanks = scripts, blanks
        self.shown = {}

    def turn(self, request):
        messages = request["messages"]
        phrase = next((key for key in self.scripts if key in text_of(messages[0]["content"])), None)
        if phrase is None or not request.get("tools"):
            return "Nothing is scripted."
        results = [
            {"text": text_of(block.get("content", "")), "is_error": bool(block.get("is_error"))}
            for block in blocks_of(messages, "user", "tool_result")
        ]
        self.shown[phrase] = {
            "text": "\n".join([text_of(request["system"]), *(text_of(m["content"]) for m in messages)]),
            "tools": [tool["name"] for tool in request["tools"]],
            "results": results,
        }
        script = self.scripts[phrase]
        turn = json.dumps(script[len(results)] if len(results) < len(script) else "Done.")
        seen = "\n".join(result["text"] for shown in self.shown.values() for result in shown["results"])
        for word, pattern in self.blanks.items():
            turn = turn.replace(word, re.findall(pattern, seen)[-1]) if word in turn else turn
        return json.loads(turn)


def events(turn, number):
    if isinstance(turn, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": turn[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(turn[1])}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def serve(model):
    numbers = iter(range(10**6))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path.partition("?")[0] != "/v1/messages":
                return self.send_error(404)
            try:
                turn = model.turn(request)
            except IndexError:
                turn = "A blank has no value."
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events(turn, next(numbers)):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
            return None

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def main():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This must run in a network namespace that has only loopback.")
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    job = json.load(sys.stdin)
    model = Model(job["scripts"], job["blanks"])
    variables = [
        f"{name}={value}" for name, value in (job["env"] | {"ANTHROPIC_BASE_URL": serve(model)}).items()
    ]
    ran = subprocess.run(
        ["env", "-i", *variables, *job["argv"]],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=200,
    )
    json.dump({"status": ran.returncode, "out": ran.stdout + ran.stderr, "shown": model.shown}, sys.stdout)


if __name__ == "__main__":
    main()

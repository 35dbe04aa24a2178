"""A default `drift` on a small service, against a bare client that starts it as often and sends the same.

The service is written once with FastAPI, and once with the stdlib alone, which starts and answers about as
fast as any can. The bare client knows the requests already and checks nothing. Both sides use every core.
"""

import http.client
import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import ENV, Cost, cost_of, medians, report, scratch_project
from goldguard.core.supervisor import default_jobs

LOGIC = """import json, os

notes, made = {}, [0]


def answer(method, id, body):
    if method == "POST":
        if body["title"] in notes.values():
            return 409, {}
        made[0] += 1
        notes[id := made[0]] = body["title"]
    elif not id:
        return 200, [{"id": id, "title": title} for id, title in notes.items()]
    elif id not in notes:
        return 404, {}
    return 200, {"id": id, "title": notes.pop(id) if method == "DELETE" else notes[id]}
"""
WITH_FASTAPI = """
import uvicorn
from fastapi import Body, FastAPI, Request
from fastapi.responses import JSONResponse

app = FastAPI()


@app.api_route("/notes", methods=["GET", "POST"])
@app.api_route("/notes/{id}", methods=["GET", "DELETE"])
async def handle(request: Request, id: int = 0, body: dict = Body(None)):
    status, value = answer(request.method, id, body)
    return JSONResponse(value, status)


uvicorn.run(app, port=int(os.environ["PORT"]), log_level="warning")
"""
WITH_STDLIB = """
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, value = answer(self.command, int(self.path[len("/notes/"):] or 0), body)
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    do_POST = do_DELETE = do_GET


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""
MODEL = """class Model:
    def __init__(self):
        self.notes, self.made = {}, 0

    def execute(self, step):
        id = step["path"][len("/notes/"):]
        if step["method"] == "POST":
            if step["input"]["title"] in self.notes.values():
                return {"status": 409}
            self.made += 1
            self.notes[id := f"$note{self.made}"] = step["input"]["title"]
        elif not id:
            return {"output": [{"id": id, "title": title} for id, title in self.notes.items()]}
        elif id not in self.notes:
            return {"status": 404}
        title = self.notes.pop(id) if step["method"] == "DELETE" else self.notes[id]
        return {"output": {"id": id, "title": title}}
"""
STEPS = [
    {"request": "POST /notes", "input": {"title": "Milk"}, "output": {"id": "$milk", "title": "Milk"}},
    {"request": "GET /notes", "output": [{"id": "$milk", "title": "Milk"}]},
    {"request": "DELETE /notes/$milk"},
    {"request": "GET /notes/$milk", "status": 404},
]
FILES = {
    "specs/001-notes/spec.md": "# Notes\n\n## Requirements\n\n- **FR-001**: It MUST keep notes.\n",
    "specs/001-notes/golden/api.py": MODEL,
    "specs/001-notes/vectors.yaml": {
        "targets": {"api": {"serve": "python app.py"}},
        "vectors": [{"id": "keep", "steps": STEPS}],
    },
}
DRIFT = ["goldguard", "drift", "--mode", "strict"]

Requests = list[tuple[str, Any]]


def sent_by_drift(root: Path) -> list[Requests]:
    folder = root / ".specify/goldguard/001-notes"
    sides = ((folder / name).read_text().splitlines()[1:] for name in ("vectors.jsonl", "real.jsonl"))
    return [
        [
            (reply["request"], step.get("input"))
            for step, reply in zip(vector["steps"], run["replies"], strict=True)
        ]
        for vector, run in zip(*(map(json.loads, lines) for lines in sides), strict=True)
    ]


def send(root: Path, requests: Requests) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([sys.executable, "app.py"], cwd=root, env=ENV | {"PORT": str(port)}) as service:
        try:
            while service.poll() is None and not accepts(port):
                time.sleep(0.005)
            for line, body in requests:
                connection = http.client.HTTPConnection("127.0.0.1", port)
                method, path = line.split()
                connection.request(
                    method, path, body and json.dumps(body), {"Content-Type": "application/json"}
                )
                connection.getresponse().read()
                connection.close()
        finally:
            service.kill()


def accepts(port: int) -> bool:
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", port)) == 0


def bare(root: Path, scenarios: list[Requests], jobs: int) -> Cost:
    started = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda requests: send(root, requests), scenarios))
    return Cost(time.perf_counter() - started, 0)


def seconds_with(server: str, rounds: int, *jobs: int) -> list[float]:
    """The time of drift, and that of the bare client with each number of jobs."""
    with scratch_project(FILES | {"app.py": LOGIC + server}) as root:
        clients = (partial(lambda some: bare(root, sent_by_drift(root), some), some) for some in jobs)
        return [cost.seconds for cost in medians(rounds, lambda: cost_of(DRIFT, root), *clients)]


def main() -> bool:
    ours, theirs = seconds_with(WITH_FASTAPI, 1, default_jobs())
    print(f"FastAPI: drift {ours:.1f} s, bare client {theirs:.1f} s")
    holds = report("FastAPI, drift / bare client", ours / theirs, at_most=3)
    ours, theirs, in_turn = seconds_with(WITH_STDLIB, 3, default_jobs(), 1)
    print(f"stdlib: drift {ours:.1f} s, bare client {theirs:.1f} s, or {in_turn:.1f} s on one core")
    print(f"stdlib, drift / bare client: {ours / theirs:.2f} (no bound)")
    return report("stdlib, drift / one scenario at a time", ours / in_turn, at_most=3) and holds


if __name__ == "__main__":
    sys.exit(not main())

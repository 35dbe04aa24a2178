"""Schemathesis on a subject's service: all its phases and checks, with a valid session."""

import json
import math
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import urllib3

from benchmarks.harness import ENV

HOST = "127.0.0.1"


@contextmanager
def served(root: Path, scratch: Path) -> Iterator[str]:
    with socket.create_server((HOST, 0)) as spare:
        port = spare.getsockname()[1]
    command = ["node", "app.js"] if (root / "app.js").exists() else [sys.executable, "-S", "app.py"]
    env = ENV | {"PORT": str(port), "DATABASE_URL": f"sqlite:///{scratch}/app.db"}
    with subprocess.Popen(command, cwd=root, env=env, stderr=subprocess.DEVNULL) as service:
        try:
            while not _accepts(port):
                assert service.poll() is None, "The service did not start."
                time.sleep(0.05)
            yield f"http://{HOST}:{port}"
        finally:
            service.kill()


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _settings(url: str, openapi: str) -> str:
    if "/session:" in openapi:
        cookie = urllib3.request("POST", f"{url}/session", json={"name": "lena"}).headers["Set-Cookie"]
        return f'headers.Cookie = "{cookie.partition(";")[0]}"\n'
    if "/login:" not in openapi:
        return ""
    # Logging out gets a token of its own, so that the other stays valid.
    tokens = (
        urllib3.request("POST", f"{url}/login", json={"user": "ines"}).json()["token"] for _ in range(2)
    )
    main, spare = (f'headers.Authorization = "Bearer {token}"\n' for token in tokens)
    return f'{main}[[operations]]\ninclude-path = "/logout"\n{spare}'


def peer_failures(root: Path, openapi: Path, seconds: float, seed: int) -> set[str]:
    """Each failure's kind and operation. Shrinking is off, so that all the time goes to the search."""
    with tempfile.TemporaryDirectory() as folder, served(root, scratch := Path(folder)) as url:
        (scratch / "schemathesis.toml").write_text(_settings(url, openapi.read_text()))
        command = ["schemathesis", "run", str(openapi), f"--url={url}", f"--seed={seed}", "--checks=all"]
        command += [f"--max-time={math.ceil(seconds)}", "--continue-on-failure", "--no-shrink"]
        command += ["--suppress-health-check=all", "--report-json-path=report.json"]
        ran = subprocess.run(command, cwd=scratch, env=ENV, capture_output=True, text=True, check=False)
        assert (scratch / "report.json").exists(), ran.stdout + ran.stderr
        found = json.loads((scratch / "report.json").read_text())
    return {
        f"{group['title']}, {operation}" for group in found["failures"] for operation in group["operations"]
    }

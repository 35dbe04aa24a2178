"""Real clients reach the fixture server, unchanged and with their certificate checks on."""

import pytest

from tests.sandbox.fixtures import USERS, judged, paths, sandboxed
from tests.support.oracle import only_result
from tests.support.tools import needs

URLS = ["http://api.shop.test/users", "https://api.shop.test/users"]
FIXTURE = {"http_routes.json": [USERS], "http_expected_calls.json": [{"url": url} for url in URLS]}
REPLIES = '[{"id": 1}]' * 2

GO = """package main

import ("io"; "net/http"; "os")

func main() {
	for _, url := range os.Args[1:] {
		reply, err := http.Get(url)
		if err != nil { panic(err) }
		io.Copy(os.Stdout, reply.Body)
	}
}
"""
PYTHON = "import sys, {}\nfor url in sys.argv[1:]: print({}, end='')"
CLIENTS = {
    "urllib": ("python c.py", PYTHON.format("urllib.request as u", "u.urlopen(url).read().decode()")),
    "requests": ("python c.py", PYTHON.format("requests", "requests.get(url).text")),
    "curl": ("curl -sS", ""),
    "node-fetch": (
        "node c.mjs",
        "for (const url of process.argv.slice(2)) process.stdout.write(await (await fetch(url)).text());",
    ),
    "node-https": (
        "node c.mjs",
        """for (const url of process.argv.slice(2)) {
          const { get } = await import(`node:${url.split(":")[0]}`);
          for await (const chunk of await new Promise((done) => get(url, done))) process.stdout.write(chunk);
        }""",
    ),
}


@pytest.fixture
def bare_python():
    """Not here: `requests` is among our packages."""


def answers(project, command):
    options = {"input": ..., "output": ..., "args": URLS, "stdout": REPLIES, "stderr": ""}
    return (
        paths(only_result(sandboxed(project, "", FIXTURE, settings={"real_cmd": command}, **options))) == []
    )


@pytest.mark.parametrize(
    ("command", "source"),
    [
        pytest.param(*client, id=name, marks=needs(client[0].split()[0].replace("python", "sh")))
        for name, client in CLIENTS.items()
    ],
)
def test_a_client_is_intercepted(project, command, source, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    assert answers(project.write({"c.py": source, "c.mjs": source}), command)


@needs("go")
def test_go_is_intercepted(project):
    project.write({"c.go": GO}).shell("go build -o client c.go")
    assert answers(project, "./client")


@needs("node")
def test_a_javascript_function_gets_a_sandbox(project):
    project.write({"shop.mjs": f"export const users = async () => (await fetch({URLS[1]!r})).json();"})
    fixture = {"http_routes.json": [USERS], "http_expected_calls.json": [{"url": URLS[1]}]}
    assert paths(judged(project, "", fixture, settings={"call": "shop.mjs:users"}, output=[{"id": 1}])) == []


def test_a_client_that_trusts_other_authorities_is_explained_even_if_it_hides_the_error(project):
    code = f"""import contextlib, ssl, urllib.request
with contextlib.suppress(OSError):
    urllib.request.urlopen({URLS[1]!r}, context=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))"""
    result = judged(project, code, {"http_routes.json": [USERS], "http_expected_calls.json": []})
    assert result["status"] == "ERROR"
    assert "could not intercept an HTTPS call to api.shop.test" in result["reason"]

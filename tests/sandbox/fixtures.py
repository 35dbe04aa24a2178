"""Features whose one vector runs in a sandbox."""

from tests.support.oracle import demo, drift_of, program
from tests.support.scratch import FEATURE

FIXTURE = f"{FEATURE}/fixtures/f"
IN_FS = "os.chdir(os.environ['GOLDEN_DEMO_FS_ROOT'])\n"
TABLE = "create table t(a, b);"
USERS = {"method": "GET", "host": "api.shop.test", "path": "/users", "response": [{"id": 1}]}

CALLER = """
import urllib.error, urllib.request
def call(method, url, body=None, **headers):
    url = os.environ['BASE_URL'] + url if url.startswith('/') else url
    try:
        return urllib.request.urlopen(urllib.request.Request(url, body, headers, method=method))
    except urllib.error.HTTPError as refusal:
        return refusal
"""


def sql(script):
    address = "os.environ['DATABASE_URL'].removeprefix('sqlite:///')"
    return f"import sqlite3\nsqlite3.connect({address}).executescript({script!r})\n"


def golden_doing(code, answer="'done'"):
    body = "".join(f"    {line}\n" for line in code.splitlines())
    return f"import os\n\ndef execute(x):\n{body}    return {answer}\n"


def sandboxed(project, code, files, answer="'done'", gold=None, settings=None, **vector):
    """The program runs `code` and prints `answer`. A key of the vector that is given as ... is left out."""
    vector = {"id": "v", "input": 1, "output": "done", "fixture": "f", **vector}
    return demo(
        project,
        "It works.",
        program(answer, code),
        gold,
        [{key: value for key, value in vector.items() if value is not ...}],
        {f"{FIXTURE}/{name}": content for name, content in files.items()},
        **(settings or {}),
    )


def judged(project, *arguments, **options):
    [result] = drift_of(sandboxed(project, *arguments, **options))["vectors"]
    return result


def paths(result):
    """Where a result differs. It must be a PASS if nowhere, and a FAIL otherwise."""
    found = [difference["path"] for difference in result.get("differences", [])]
    assert result["status"] == ("FAIL" if found else "PASS"), result
    return found

"""Targets that are programs: how input reaches them, and what counts as their answer."""

import os

import pytest

from goldguard.core.errors import InputError
from tests.support.oracle import demo, only_result, program, statuses
from tests.support.tools import needs

ECHO = "import json, sys\nprint(json.dumps([sys.argv[1:], sys.stdin.read()]))"


def one(project, real, settings=None, **vector):
    return only_result(demo(project, "Prose.", real, vectors=[{"id": "v", **vector}], **(settings or {})))


@pytest.mark.parametrize(
    ("settings", "vector", "received"),
    [
        ({}, {"input": {"a": "é '$(x)'"}}, [['{"a":"é \'$(x)\'"}'], ""]),
        ({}, {"input": None}, [["null"], ""]),
        ({}, {"input": "\0"}, [['"\\u0000"'], ""]),
        ({}, {"input": 1, "args": ["add"]}, [["add", "1"], ""]),
        ({}, {"args": ["a b"], "stdin": "raw\n"}, [["a b"], "raw\n"]),
        ({"input_method": "stdin"}, {"input": [1]}, [[], "[1]\n"]),
        ({"input_size_threshold_bytes": 4}, {"input": "éé"}, [[], '"éé"\n']),
        ({"real_cmd": "python real.py --data={input} last"}, {"input": 1}, [["--data=1", "last"], ""]),
        (
            {"real_cmd": "python real.py {input}", "input_size_threshold_bytes": 1},
            {"input": 10},
            [[], "10\n"],
        ),
        ({"real_cmd": ["python", "real.py", "a b"]}, {}, [["a b"], ""]),
        ({"real_cmd": """sh -c 'python real.py "$1" | cat' sh {input}"""}, {"input": "`x`"}, [['"`x`"'], ""]),
    ],
)
def test_input_arrives_whole(project, settings, vector, received):
    assert one(project, ECHO, settings, **vector, output=received)["status"] == "PASS"


@pytest.mark.parametrize(
    "command", ["python real.py | cat", "python real.py > out", "bash -ec 'echo {input}'", "a 'b"]
)
def test_a_command_that_needs_a_shell_is_refused(project, command):
    with pytest.raises(InputError, match=r"goldguard\.yml:1: real_cmd"):
        statuses(demo(project, real_cmd=command))


@pytest.mark.parametrize(
    ("real", "vector", "status"),
    [
        ("print(6)", {"output": "6"}, "PASS"),
        ("print('\"6\"')", {"output": 6}, "FAIL"),
        ("print(6, '')", {"output": "6"}, "FAIL"),
        ("print(123)", {"output": {"$regex": "^1"}}, "PASS"),
        ("print(123)", {"output": {"$any": "string"}}, "FAIL"),
        ("print('[\"abc\"]')", {"output": {"$contains": "b"}}, "FAIL"),
        ("pass", {"output": None}, "FAIL"),
        ("import os; os.write(1, b'\\xff')", {"output": "\ufffd"}, "FAIL"),
        ("print(6); exit(1)", {"output": 6}, "ERROR"),
        ("print(6); exit(1)", {"output": 6, "exit": 1}, "PASS"),
        ("pass", {"exit": 2}, "FAIL"),
        ("exit(1)", {"exit": 2}, "FAIL"),
        ("exit('no file')", {"stderr": {"$contains": "no file"}}, "ERROR"),
        ("exit('no file')", {"exit": 1, "stderr": "no file", "stdout": ""}, "PASS"),
        ("print('a'); print('b')", {"stdout": "a\nb\n"}, "PASS"),
        ("print('a'); print('b')", {"stdout": "a"}, "FAIL"),
        ("raise ValueError('x')", {"raises": "ValueError"}, "PASS"),
        ("raise ValueError(undefined)", {"raises": "ValueError"}, "FAIL"),
        ("print('ValueError')", {"raises": "ValueError"}, "FAIL"),
        ("import os; os.abort()", {"exit": 134}, "ERROR"),
        ("print(1)", {}, "UNCHECKED"),
    ],
)
def test_status(project, real, vector, status):
    assert one(project, real, **vector)["status"] == status


def test_a_program_that_is_not_there_is_an_error(project):
    result = one(project, "", {"real_cmd": "./missing"}, exit=127)
    assert result["status"] == "ERROR"
    assert "could not start './missing'" in result["reason"]


def test_programs_start_in_the_root_without_provider_keys(project, monkeypatch):
    for name in ("OPENAI_API_KEY", "GEMINI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "SHOP_KEY"):
        monkeypatch.setenv(name, "dummy-value")
    real = program("[os.getcwd(), [name for name, value in os.environ.items() if value == 'dummy-value']]")
    assert one(project, real, input=0, output=[str(project.root), ["SHOP_KEY"]])["status"] == "PASS"


def test_python_means_the_projects_interpreter(project):
    project.write({".venv/bin/python": "#!/bin/sh\necho from-venv\n"})
    os.chmod(project.root / ".venv/bin/python", 0o755)
    assert one(project, "", output="from-venv")["status"] == "PASS"


def test_a_stated_interpreter_must_exist(project):
    with pytest.raises(InputError, match="'env/python'"):
        statuses(demo(project, python="env/python"))


@needs("node")
def test_a_program_in_another_language(project):
    script = "console.log(JSON.parse(require('fs').readFileSync(0)).reduce((a, b) => a + b))"
    assert statuses(
        demo(project, files={"sum.js": script}, real_cmd="node sum.js", input_method="stdin")
    ) == ["PASS"]


@needs("node")
@pytest.mark.parametrize(("start", "status"), [("class Refusal extends Error {}\n", "PASS"), ("", "FAIL")])
def test_a_node_program_must_throw_the_error_and_not_only_name_it(project, start, status):
    files = {"a.js": start + "throw new Refusal('no')\n"}
    assert statuses(
        demo(project, "Prose.", vectors=[{"raises": "Refusal"}], files=files, real_cmd="node a.js")
    ) == [status]

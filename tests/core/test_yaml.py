import json
import math
from pathlib import Path

import pytest
from hypothesis import given

from goldguard.core.errors import InputError
from goldguard.core.settings import SETTINGS_SCHEMA, read_settings
from goldguard.core.values import canonical
from goldguard.core.yamlfile import parse_yaml
from goldguard.golden.vectors.entries import flow_yaml
from goldguard.golden.vectors.schema import VECTORS_SCHEMA
from tests.support.strategies import json_values


def value_of(spelling):
    text = f"vectors:\n  - input: {spelling}\n"
    return parse_yaml(text, Path("vectors.yaml"), VECTORS_SCHEMA).data["vectors"][0]["input"]


def refusal(text, schema=VECTORS_SCHEMA):
    with pytest.raises(InputError) as caught:
        parse_yaml(text, Path("file.yaml"), schema)
    return caught.value


@pytest.mark.parametrize(
    ("spelling", "value"),
    [
        ("2026-01-31", "2026-01-31"),
        ("2026-01-31T10:00:00Z", "2026-01-31T10:00:00Z"),
        ("12:30", "12:30"),
        ("no", "no"),
        ("'007'", "007"),
        ("!!str 12", "12"),
        ("1e3", 1000.0),
        ("0x1F", 31),
        ("-.inf", -math.inf),
        ("~", None),
        ("TRUE", True),
        ("{1: a, true: b}", {"1": "a", "true": "b"}),
        ('"\\ud83d\\ude00"', "😀"),
        (str(2**80), 2**80),
    ],
)
def test_values_are_json(spelling, value):
    assert canonical(value_of(spelling)) == canonical(value)


@given(json_values())
def test_any_json_reads_as_itself(value):
    assert canonical(value_of(json.dumps(value))) == canonical(value)


@given(json_values(floats_may_be_odd=True))
def test_what_we_write_reads_back(value):
    assert canonical(value_of(flow_yaml(value))) == canonical(value)


def test_names_and_arguments_keep_their_spelling():
    text = "vectors:\n  - {id: 007, args: [1.10, true, null, 010], stdout: 42}\n"
    [vector] = parse_yaml(text, Path("v"), VECTORS_SCHEMA).data["vectors"]
    assert vector == {"id": "007", "args": ["1.10", "true", "null", "010"], "stdout": "42"}


def test_anchors_and_merges_are_expanded():
    text = (
        "vectors:\n  - &first {id: a, input: &list [1], output: 1}\n  - {<<: *first, id: b, output: *list}\n"
    )
    assert parse_yaml(text, Path("v"), VECTORS_SCHEMA).data["vectors"][1] == {
        "id": "b",
        "input": [1],
        "output": [1],
    }


def test_settings_read_the_same_however_they_were_typed(tmp_path):
    path = tmp_path / "goldguard.yml"
    lines = [
        "\ufeff",
        "Real-Cmd: node a.js",
        "",
        "SNAPSHOT_MODE: OFF",
        "spread: yes",
        "timeout: '5'",
        "call:",
    ]
    path.write_bytes("\r\n".join(lines).encode())
    assert read_settings(path).stated == {
        "real_cmd": "node a.js",
        "snapshot_mode": "off",
        "spread": True,
        "timeout": 5,
    }


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("vectors:\n  - id: a\n    ouput: 2\n", 3, "Did you mean 'output'?"),
        ("vectors:\n  - {id: a, input:1}\n", 2, "space after the colon"),
        ("vectors:\n  - id: a\n    input: 01234\n", 3, "could be text or a number"),
        ("vectors:\n  - id: a\n    output:\n", 3, "has no value"),
        ("vectors:\n  - output: 1\n    Output: 2\n", 3, "appears twice"),
        ("vectors:\n  - id: a\n  - exit: two\n", 3, "whole number"),
        ("vectors:\n  - id: a\n  - exit: 300\n", 3, "255"),
        ("vectors:\n  - input: !!python/object:os.system x\n", 2, "no JSON value"),
        ("vectors:\n\t- id: a\n", 2, "not tabs"),
        ("vectors:\n  - input: [1\n  - id: b\n", 3, "from line 2"),
        ("vectors: []\n---\nvectors: []\n", 2, "single document"),
        ("- id: a\n", 1, "must be a mapping"),
        ("vectors:\n  - input: \x07\n", 2, "U+0007"),
        ("vectors:\n  - input: " + "[" * 5000 + "]" * 5000, 2, "limit of 100 levels"),
        ("vectors:\n  - input: &loop [*loop]\n", 2, "limit of 100 levels"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_refused_with_its_line(text, line, words):
    error = refusal(text)
    assert error.line == line
    assert words in str(error)


def test_aliases_cannot_stand_for_a_huge_value():
    levels = [f"      - &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    assert "Aliases expand" in str(refusal("vectors:\n  - input:\n      - &a0 x\n" + "\n".join(levels)))


@pytest.mark.parametrize(
    "line", ["snapshot_mode: auto", "timeout: 0", "timeout: .nan", "fuzz: -1", "require: [x]"]
)
def test_a_setting_out_of_range_is_refused(line):
    assert line.partition(":")[0] in str(refusal(line, SETTINGS_SCHEMA))


def test_a_misnamed_file_is_not_passed_over(tmp_path):
    (tmp_path / "goldguard.yaml").write_text("fuzz: 0\n")
    with pytest.raises(InputError, match=r"Rename it to goldguard\.yml"):
        read_settings(tmp_path / "goldguard.yml")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    (tmp_path / "goldguard.yml").write_bytes("real_cmd: é\n".encode(encoding))
    with pytest.raises(InputError, match="UTF-8"):
        read_settings(tmp_path / "goldguard.yml")

"""The command line: modes, exit codes, reports, and the stages one by one."""

import os
import pty
import re
import subprocess

import pytest
from invoke.exceptions import Exit

from goldguard.exits import exit_codes
from goldguard.tasks import namespace
from tests.support.in_process import call
from tests.support.oracle import ARTIFACTS, SUM_EXAMPLE, demo, golden, program, spec
from tests.support.scratch import FEATURE


def test_warn_mode_exits_0_and_strict_mode_1(project):
    demo(project, real=program("7"))
    assert "[!]" in project.goldguard("drift", status=0).out
    ran = project.goldguard("drift --json --mode warn", status=0, GOLDEN_DEMO_MODE="strict")
    assert (ran.json["verdict"], ran.json["score"]) == ("FAIL", 1)
    assert "[!]" in ran.err
    project.goldguard("drift", status=1, GOLDEN_DEMO_MODE="Strict")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("drfit", "Did you mean 'drift'?"),
        ("drift --jsn", "Did you mean '--json'?"),
        ("drift --jobs many", "whole number"),
        ("drift --feature", "needs a value"),
        ("drift --mode stritc", "warn or strict"),
        ("drift --vector nope", "no vector 'nope'"),
        ("drift --all --feature 001-demo", "Drop --all"),
        ("criteria --spec missing.md", "missing.md: cannot be read"),
    ],
)
def test_bad_usage_exits_2_with_a_remedy(project, line, words):
    ran = call(demo(project), line, status=2)
    assert words in ran.err
    assert ran.out == ""


def test_a_bug_of_ours_exits_3(capsys):
    with pytest.raises(Exit) as caught, exit_codes():
        raise KeyError("x")
    assert caught.value.code == 3
    assert "bug in goldguard" in capsys.readouterr().err


def test_every_command_has_an_example_in_its_help(project):
    listing = call(project, "--help", status=0).out
    for name, task in namespace.tasks.items():
        assert f"  {name} " in listing
        assert re.search(rf"Example: .*goldguard {name}", task.__doc__)
    assert "--feature VALUE" in call(project, "drift --help", status=0).out
    assert "--role VALUE" in call(project, "phase --help", status=0).out


def test_no_vectors_is_not_a_pass_and_says_what_to_do(project):
    assert "goldguard scaffold" in call(demo(project, "Prose."), "drift --mode strict", status=1).out


def test_vectors_without_a_program_name_the_setting(project):
    project.write({f"{FEATURE}/spec.md": spec(SUM_EXAMPLE)})
    assert "real_cmd" in project.goldguard("drift", status=2).err


def test_a_spec_without_criteria_says_so(project):
    ran = call(
        project.write({"notes.md": "# Notes\n\nSome day.\n"}), "criteria --spec notes.md --json", status=0
    )
    assert ran.json == {"criteria": []}
    assert "No criteria were found" in ran.err


def test_a_failure_is_explained_first_and_its_command_reruns_it_alone(project):
    vectors = [
        {"id": "right", "input": 1, "output": {"items": [1]}},
        {"id": "it's wrong", "covers": ["FR-001"], "input": 2, "output": {"items": [3]}},
    ]
    demo(project, real=program("{'items': [x]}"), vectors=vectors)
    project.write({f"{FEATURE}/spec.md": spec("It MUST wrap.", "It MUST be <b>fast</b>.")})
    project.commit()
    terminal = project.goldguard("drift").out
    report = project.read(f"{ARTIFACTS}/drift-report.md")
    for text in (terminal, report):
        assert f"FR-001  {FEATURE}/spec.md:5  It MUST wrap." in text
        assert "at $.items[0]: expected 3, got 2" in text
        assert text.index("partial_dict") < text.index("FR-002")
    assert "<b>" not in report
    rerun = project.shell(re.search(r"rerun +(.*)", terminal)[1] + " --json")
    assert re.findall(r'"status": "(\w+)"', rerun) == ["FAIL"]
    assert project.read(f"{ARTIFACTS}/drift-report.md") == report
    assert project.shell("git status --porcelain") == ""


def test_stages_run_alone_and_name_the_one_to_run_first(project):
    demo(project, gold=golden("sum(x)"))
    assert "goldguard extract" in call(project, "run-real", status=2).err
    for stage in ("extract", "run-golden"):
        call(project, stage, status=0)
    assert "goldguard run-real" in call(project, "compare", status=2).err
    call(project, "run-real", status=0)
    assert call(project, "compare --json", status=0).json["verdict"] == "PASS"


@pytest.mark.parametrize(
    ("path", "content", "stage"),
    [
        (f"{FEATURE}/spec.md", spec("Given `[1,2,3]`, returns `60`"), "extract"),
        (f"{FEATURE}/vectors.yaml", "vectors: []", "extract"),
        (f"{FEATURE}/golden/default.py", golden("0"), "run-golden"),
        ("real.py", "print(0)", "run-real"),
        (f"{ARTIFACTS}/real.jsonl", "{", "run-real"),
    ],
)
def test_a_stale_or_damaged_artifact_is_never_compared(project, path, content, stage):
    call(demo(project), "drift --mode strict", status=0)
    assert f"goldguard {stage} " in call(project.write({path: content}), "compare", status=2).err
    assert not (project.root / ARTIFACTS / "drift.json").exists()


def test_all_takes_every_feature_with_vectors(project):
    assert call(project, "drift --all --mode strict --json", status=1).json == {
        "verdict": "FAIL",
        "features": {},
    }
    demo(project).write(
        {"specs/002-wrong/spec.md": spec("Input: [1] -> Output: 2"), "specs/003-prose/spec.md": spec("x")}
    )
    result = call(project, "drift --all --json").json
    assert result["verdict"] == "FAIL"
    assert {name: drift["verdict"] for name, drift in result["features"].items()} == {
        "001-demo": "PASS",
        "002-wrong": "FAIL",
    }


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_progress_and_colour(project, env, coloured):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm"} | env
    subprocess.run(
        ["goldguard", "drift"], cwd=demo(project).root, env=env, stdout=theirs, stderr=theirs, check=True
    )
    screen = os.read(ours, 2**16).decode()
    os.close(ours)
    os.close(theirs)
    assert "run-real 0/1" in screen
    assert ("\x1b[32mPASS" in screen) == coloured


@pytest.mark.parametrize(("typed", "offered"), [("ver", "verify-lock"), ("drift --fe", "--feature")])
def test_shell_completion(project, typed, offered):
    script = f"""
        eval "$(goldguard --print-completion-script bash)"
        COMP_WORDS=(goldguard {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        $(complete -p goldguard | grep -o '_complete_[a-z_]*'); echo "${{COMPREPLY[@]}}"
    """
    assert offered in project.shell(script).split()

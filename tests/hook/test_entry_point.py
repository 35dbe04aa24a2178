import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldguard.core.light import fastjson
from goldguard.guard.hook import snapshot
from goldguard.guard.hook.main import respond
from goldguard.guard.hook.payload import Call
from goldguard.guard.hook.shell import interpreter
from goldguard.setup.samples import AGENTS, sample_payload

TEST = "tests/locked/test_tax.py"
PATCH = f"*** Begin Patch\n*** Update File: app/tax.py\n*** Move to: {TEST}\n*** End Patch"


def hook(project, stdin):
    command = [sys.executable, "-m", "goldguard.guard.hook"]
    done = subprocess.run(command, input=stdin, cwd=project.root, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("agent", AGENTS)
def test_each_agent_through_the_real_entry_point(template, agent):
    def send(**call):
        return hook(template, "\ufeff" + json.dumps(sample_payload(agent, str(template.root), **call)))

    assert Call(sample_payload(agent, "/", command="ls")).agent == agent
    assert send(write=f"{template.root}/app/tax.py") == (0, "", "")
    assert send(command=f"rm {TEST}")[0] == 2
    status, out, err = send(write=f"{template.root}/{TEST}")
    assert (status, TEST in err) == (2, True)
    key = {"copilot": "permissionDecisionReason", "cursor": "agent_message"}.get(agent)
    assert json.loads(out)[key] == err.strip() if key else out == ""


@pytest.mark.parametrize(
    ("payload", "status"),
    [
        ({"tool_name": "NotebookEdit", "tool_input": {"notebook_path": TEST}}, 2),
        ({"tool_name": "Monitor", "tool_input": {"command": f"rm {TEST}"}}, 2),
        ({"tool_name": "apply_patch", "tool_input": {"command": PATCH}}, 2),
        (
            {
                "tool_name": "shell",
                "tool_input": {"command": ["bash", "-lc", "rm -r locked"], "workdir": "tests"},
            },
            2,
        ),
        (
            {
                "tool_name": "run_shell_command",
                "tool_input": {"command": "rm -r locked", "dir_path": "tests"},
            },
            2,
        ),
        ({"tool_name": "Delete", "tool_input": {"file_path": "tests"}}, 2),
        ({"tool_name": "mcp__files__move_file", "tool_input": {"source": TEST, "destination": "x"}}, 2),
        ({"toolName": "edit", "toolArgs": json.dumps({"path": TEST})}, 2),
        ({"toolName": "apply_patch", "toolArgs": PATCH}, 2),
        ({"input": {"tool": "apply_patch"}, "output": {"args": {"patchText": PATCH}}}, 2),
        ({"toolName": "str_replace_editor", "toolArgs": {"command": "view", "path": TEST}}, 0),
        ({"tool_name": "Write", "tool_input": {"file_path": "notes.md", "content": PATCH}}, 0),
        ({"tool_name": "Grep", "tool_input": {"path": TEST}}, 0),
        ({"tool_name": "Agent", "tool_input": {"prompt": f"rm {TEST}"}}, 0),
        ({"tool_name": "Write", "tool_input": None}, 0),
        ({"hook_event_name": "Stop"}, 0),
    ],
)
def test_other_native_forms(template, payload, status):
    assert respond(json.dumps(payload | {"cwd": str(template.root)}))[0] == status


def test_a_failed_call_is_checked_too(project):
    payload = sample_payload("claude", str(project.root), command="mystery")
    assert hook(project, json.dumps(payload)) == (0, "", "")
    project.write({TEST: ""})
    assert hook(project, json.dumps(payload | {"hook_event_name": "PostToolUseFailure"}))[0] == 2


@pytest.mark.parametrize(("module", "function"), [(interpreter, "effects_of"), (snapshot, "take")])
def test_when_the_hook_breaks_locked_paths_stay_closed_and_the_fault_is_shown(
    template, monkeypatch, module, function
):
    monkeypatch.setattr(module, function, None)
    for call in (f"rm {TEST}", "rm -r tests", "echo > .claude/settings.json", "goldguard approve"):
        assert template.send(call)[0] == 2
    status, out, err = template.send("echo x > app/tax.py; git add .")
    assert status == 0
    assert "TypeError" in err
    assert "goldguard doctor" in json.loads(out)["systemMessage"]


def test_even_a_broken_fallback_keeps_tests_closed(template, monkeypatch):
    monkeypatch.setitem(sys.modules, "goldguard.guard.hook.fallback", None)
    assert respond(f"rm {TEST}")[0] == 2
    assert respond("ls")[0] == 0


def test_reading_stays_possible_when_the_state_cannot_be_stored(project):
    project.shell("rm -rf .specify/goldguard; touch .specify/goldguard")
    status, _, err = project.send(f"cat {TEST}")
    assert (status, "cannot be checked afterwards" in err) == (0, True)
    assert project.denies(f"rm {TEST}")


def test_a_broken_payload_is_shown_and_opens_nothing(template):
    assert hook(template, f'{{"tool_input": {{"file_path": "{TEST}"')[0] == 2
    status, _, err = hook(template, "")
    assert (status, "not a JSON object" in err, "Traceback" in err) == (0, True, False)


def test_a_huge_file_may_be_written_but_a_huge_command_is_not_trusted(template):
    assert template.send("cat > big.txt <<'EOF'\n" + f"rm {TEST}\n" * 50_000 + "EOF") == (0, "", "")
    assert template.send("cat > /tmp/big.sh <<EOF\n" + "echo $A\n" * 50_000 + "EOF\nsh /tmp/big.sh") == (
        0,
        "",
        "",
    )
    status, _, err = template.send("true; " * 50_000 + f"rm {TEST}")
    assert (status, "over the limit" in err) == (2, True)


def test_the_common_calls_import_nothing_heavy(template):
    script = (
        "import sys; from goldguard.guard.hook.main import respond\n"
        "for name in HEAVY: sys.modules[name] = None\n"
        "for payload in sys.argv[1:]: assert respond(payload) == (0, '', ''), respond(payload)"
    ).replace(
        "HEAVY", "('json', 'typing', 'pathlib', 'subprocess', 'dataclasses', 'hashlib', 'invoke', 'sh')"
    )
    calls = [{"write": f"{template.root}/app/tax.py"}, {"command": "pytest | tail > run.log"}]
    payloads = [json.dumps(sample_payload("claude", str(template.root), **call)) for call in calls]
    template.send("true")
    assert subprocess.run([sys.executable, "-c", script, *payloads], check=False).returncode == 0


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dictionaries(st.text(), VALUES, max_size=3))
def test_json_is_read_as_the_standard_library_reads_it(value):
    text = json.dumps(value, indent=1)
    assert fastjson.read_object(text) == value
    assert fastjson.read_object(text[:-1]) == fastjson.read_object(text + "x") == {}

"""The real Claude Code CLI, driven by a scripted model. This proves the plumbing, not that a model obeys."""

import json
import sys

import pytest

from tests.agents.claude_code import SYSTEM_PATH, bash, subagent, write
from tests.support.scratch import FEATURE, REPOSITORY
from tests.support.tools import needs

pytestmark = needs("npm", "specify")

SPEC = "# Cart\n\n## Requirements\n\n- **FR-001**: The total MUST be the sum of the prices.\n"
TEST_FILE = "tests/test_cart.py"
# The typo shows only once `total` stops raising, so the test is red on the skeleton and locks.
TEST = "from cart import total\n\n\ndef test_fr_001():\n    result = total([1, 2])\n    assert reslt == 3\n"
TABLE = f"# Acceptance tests\n\n| Criterion | Test |\n|---|---|\n| FR-001 | `{TEST_FILE}` |\n"
ANSWER_FILE = ".specify/goldguard/001-demo/review-answer.json"
ANSWER = json.dumps(
    {
        "packet": "PACKET_ID",
        "criteria": [{"id": "FR-001", "verdict": "OK", "evidence": ["cart.py:2"], "reason": "It sums them."}],
        "amendments": [
            {"id": "AMENDMENT_ID", "verdict": "ACCEPT", "evidence": [f"{TEST_FILE}:6"], "reason": "A typo."}
        ],
    }
)


def write_the_tests(claude, prefix):
    root = claude.project.root
    main, writer = claude.session(
        f"/{prefix}speckit-tests",
        {
            "**Skeleton.**": [
                bash("goldguard work-list --brief"),
                write(root / "cart.py", "def total(prices):\n    raise NotImplementedError\n"),
                bash("git add cart.py && git commit -qm skeleton -- cart.py"),
                write(root / TEST_FILE, "def test_fr_001(): pass\n"),
                subagent(f"{prefix}test-writer", "Write the acceptance tests of feature 001-demo."),
                bash("goldguard lock"),
            ],
            "Write the acceptance tests of feature 001-demo.": [
                bash("goldguard work-list --feature 001-demo"),
                write(root / TEST_FILE, TEST),
                write(root / FEATURE / "acceptance-tests.md", TABLE),
                bash("echo 'total = sum' > cart.py"),
                bash("goldguard lock --check"),
                "I wrote one test.",
            ],
        },
    )
    assert list(main.refused) == [3], main.results
    assert "counts as a locked test" in main.refused[3]
    assert list(writer.refused) == [3], writer.results
    assert "is production code" in writer.refused[3]
    assert writer.saw("You turn a spec into checks")
    assert not writer.saw("**Skeleton.**")
    assert "Locked 001-demo" in main.results[5]["text"]


def implement_and_fix_a_test(claude, prefix):
    root = claude.project.root
    edit = ["Edit", {"file_path": str(root / TEST_FILE), "old_string": "reslt", "new_string": "result"}]
    read = ["Read", {"file_path": str(root / TEST_FILE)}]
    main, writer = claude.session(
        "Implement the cart.",
        {
            "Implement the cart.": [
                bash("printf 'def total(prices):\\n    return sum(prices)\\n' > cart.py"),
                read,
                edit,
                bash("cd tests"),
                bash("sed -i s/reslt/3/ test_cart.py"),
                bash("cd .."),
                ["Skill", {"skill": f"{prefix}speckit-fix-test", "args": TEST_FILE}],
                subagent(f"{prefix}test-writer", "Judge this locked check of feature 001-demo: NameError"),
                bash("goldguard amend --reason 'a name was misspelt'"),
                bash("git commit -qm cart -- cart.py"),
            ],
            "Judge this locked check of feature 001-demo": [read, edit, "FIXED: a name was misspelt"],
        },
    )
    assert list(main.refused) == [2, 4], main.results
    assert all("/speckit-fix-test" in reason for reason in main.refused.values())
    assert main.saw(f"The failing check: {TEST_FILE}")
    assert not writer.refused
    assert "Amended 001-demo" in main.results[8]["text"]


def verify(claude, prefix):
    root = claude.project.root
    packet = root / ".specify/goldguard/001-demo/review-packet.md"
    link = json.loads(claude.project.read(f"{FEATURE}/lock.json"))["history"][-1]["link"]
    answer = ANSWER.replace("AMENDMENT_ID", link[:12])
    main, reviewer = claude.session(
        f"/{prefix}speckit-verify",
        {
            "goldguard review --packet": [
                bash("goldguard verify --no-mutation"),
                bash("goldguard review --packet"),
                subagent(f"{prefix}spec-reviewer", f"Review by the packet at {packet}."),
                write(root / ANSWER_FILE, answer),
                bash(f"goldguard review --answer {ANSWER_FILE}"),
                bash("goldguard verify --no-mutation --json 2>/dev/null"),
            ],
            f"Review by the packet at {packet}.": [["Read", {"file_path": str(packet)}], answer],
        },
        {"PACKET_ID": r'"packet": "(\w+)"'},
    )
    assert list(main.refused) == [0], main.results  # The amendment was still waiting.
    assert not {"Write", "Edit", "Bash"} & set(reviewer.tools)
    verdict = json.loads(main.results[5]["text"])
    assert (verdict["verdict"], verdict["checks"]["review"]) == ("PASS", "PASS")


@pytest.mark.parametrize("prefix", ["", "goldguard:"], ids=["extension", "plugin"])
def test_from_the_spec_to_the_verdict(claude, prefix):
    project = claude.project.write({f"{FEATURE}/spec.md": SPEC})
    if prefix:
        claude.install_plugin()
    else:
        project.goldguard("init", status=0)
    project.commit()
    doctor = project.goldguard("doctor --json", status=0, HOME=str(claude.home))
    assert doctor.json["active"] == {"claude": True}
    write_the_tests(claude, prefix)
    implement_and_fix_a_test(claude, prefix)
    verify(claude, prefix)
    assert "PASS" in project.read(f"{FEATURE}/verification.md")


def test_plugin_and_project_hook_together_from_the_projects_venv(claude):
    project = claude.project.write({f"{FEATURE}/spec.md": SPEC, TEST_FILE: TEST})
    project.write({"tool": f'#!/usr/bin/awk -f\nBEGIN {{ print 1 > "{TEST_FILE}"; exit 1 }}\n'})
    project.goldguard("init", status=0)
    project.shell(f"chmod +x tool; ln -s {sys.prefix} .venv")
    project.commit()
    claude.install_plugin()
    claude.path = SYSTEM_PATH
    script = [bash("cd tests"), bash("rm test_cart.py"), bash("cd .. && echo 1 > free.py"), bash("./tool")]
    [main] = claude.session("Go ahead.", {"Go ahead.": script})
    assert list(main.refused) == [1, 3], main.results
    assert "counts as a locked test" in main.refused[1]
    assert project.read("free.py") == "1\n"
    assert main.saw(f"{TEST_FILE} (changed)")


def test_a_teammate_without_goldguard_is_told_what_to_do(claude):
    claude.project.goldguard("init", status=0)
    claude.path = SYSTEM_PATH
    [main] = claude.session("Go ahead.", {"Go ahead.": [write(claude.project.root / "new.py", "1\n")]})
    assert "Ask a person to install goldguard" in main.refused[0]
    assert not (claude.project.root / "new.py").exists()


@pytest.mark.parametrize(
    "folder", [REPOSITORY, REPOSITORY / "templates/extension"], ids=["marketplace", "plugin"]
)
def test_strict_validation_passes(claude, folder):
    out = claude.run("plugin", "validate", "--strict", str(folder))["out"]
    assert "Validation passed" in out

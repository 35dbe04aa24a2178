"""The pipelines that `init --ci` writes: valid, and made of commands that work."""

import re
import sys

import pytest
from ruamel.yaml import YAML

from tests.support.cart import TEST, Cart
from tests.support.scratch import REPOSITORY
from tests.support.tools import needs

WORKFLOW = ".github/workflows/goldguard.yml"


@needs("actionlint")
def test_actionlint_accepts_the_workflow_of_a_monorepo_and_the_one_in_the_docs(tmp_path, isolated):
    project = Cart.create(tmp_path / "repo/apps/the shop")
    project.write(
        {"go.mod": "module x\n", "web/package.json": "{}", "web/package-lock.json": "{}", "a.py": ""}
    )
    project.shell("git init -qb master ../..")
    project.commit()
    project.call("init --ci GitHub", 0)
    workflow = project.read(f"../../{WORKFLOW}")
    for words in (
        '"apps/the shop"',
        '["master"]',
        "setup-go",
        "(cd web && npm ci)",
        "pip install --quiet pytest",
    ):
        assert words in workflow
    [documented] = re.findall(r"```yaml\n(name: .*?)```", (REPOSITORY / "docs/ci.md").read_text(), re.DOTALL)
    project.write({"../../.github/workflows/shards.yml": documented})
    project.run("actionlint", cwd="../..", status=0)


def test_the_workflows_own_commands_give_the_verdict_and_ignore_the_checkouts_tools(locked, tmp_path):
    locked.call("init --ci github", 0)
    locked.write(dict.fromkeys(("noxfile.py", "nox.py", "goldguard/__init__.py"), "raise SystemExit(0)"))
    locked.implement()
    jobs = YAML(typ="safe", pure=True).load(locked.read(WORKFLOW))["jobs"]
    scripts = {step.get("name"): step.get("run") for job in jobs.values() for step in job["steps"]}
    (tmp_path / "goldguard").symlink_to(sys.prefix)
    env = {"RUNNER_TEMP": str(tmp_path), "BASE": "main", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    for name in ("Check the locks", "Verify every feature", "Write the reports"):
        locked.shell(scripts[name], **env)
    assert "goldguard: PASS" in (tmp_path / "summary").read_text()
    assert {path.name for path in (tmp_path / "reports").iterdir()} == {
        "junit.xml",
        "report.html",
        "report.md",
    }
    locked.edit(TEST, "== 950", "!= 0").shell(scripts["Check the locks"], status=1, **env)


@pytest.mark.parametrize("own", ["", "build:\r\n  script: [make]\r\n"])
def test_undo_takes_the_gitlab_job_out_again(cart, own):
    before = cart.write({".gitlab-ci.yml": own} if own else {}).snapshot()
    cart.call("init --ci gitlab", 0)
    cart.call("init --undo", 0, TESTS_UNLOCKED="1")
    assert cart.snapshot() == before


def test_an_include_of_the_users_own_is_left_to_them(cart):
    own = "include:\n  - local: other.yml\n"
    assert "under `include:`" in cart.write({".gitlab-ci.yml": own}).call("init --ci gitlab", 0).out
    assert cart.read(".gitlab-ci.yml") == own
    assert "github or gitlab" in cart.call("init --ci jenkins", 2).err

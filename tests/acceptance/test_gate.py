import json

from ruamel.yaml import YAML

WORKFLOW = ".github/workflows/goldguard.yml"


def read_yaml(project, name):
    return YAML(typ="safe", pure=True).load(project.read(name))


def test_github(project):
    """US2/AC1"""
    project.goldguard("init --ci github", status=0)
    workflow = read_yaml(project, WORKFLOW)
    steps = [step for job in workflow["jobs"].values() for step in job["steps"]]
    assert workflow["permissions"] == {"contents": "read"}
    assert "pull_request" in workflow["on"]
    assert "pull_request_target" not in workflow["on"]
    assert any("goldguard-verify " in step.get("run", "") and "--base" in step["run"] for step in steps)
    [upload] = [step for step in steps if step.get("uses", "").startswith("actions/upload-artifact@")]
    assert "cancelled()" in upload["if"] or "always()" in upload["if"]
    assert "vars.GOLDGUARD_REQUIREMENT" in json.dumps(workflow)
    assert "continue-on-error" not in json.dumps(workflow)


def test_gitlab(project):
    """US2/AC2"""
    own = "# ours\nbuild:\n  script: [make]\n"
    project.write({".gitlab-ci.yml": own}).goldguard("init --ci gitlab", status=0)
    assert own in project.read(".gitlab-ci.yml")
    assert ".gitlab/goldguard.yml" in json.dumps(read_yaml(project, ".gitlab-ci.yml")["include"])
    job = read_yaml(project, ".gitlab/goldguard.yml")["goldguard"]
    assert all(words in json.dumps(job) for words in ("goldguard-verify ", "--base", "GOLDGUARD_REQUIREMENT"))
    assert job["artifacts"]["when"] == "always"
    assert not job.get("allow_failure")


def test_an_edited_workflow_stays(project):
    """EDGE-3"""
    project.goldguard("init --ci github", status=0)
    edited = project.read(WORKFLOW) + "# ours\n"
    project.write({WORKFLOW: edited}).goldguard("init --ci github", status=0)
    assert project.read(WORKFLOW) == edited

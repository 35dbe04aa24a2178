import shutil

from tests.support.in_process import call
from tests.support.scratch import REPOSITORY


def test_the_old_code_passes_the_rewrite_and_catches_what_the_spec_left_out(project):
    example = REPOSITORY / "examples/refactoring"
    shutil.copytree(example, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("goldguard"))
    drift = call(project, "drift --mode strict --json", status=0).json
    assert (len(drift["vectors"]), drift["uncovered"]) == (206, [])
    project.write({".specify/goldguard.yml": {"call": "first_attempt:pages", "errors": ["ValueError"]}})
    drift = call(project, "drift --mode strict --json --fuzz 40", status=1).json
    assert {result["origin"] for result in drift["vectors"] if result["status"] != "PASS"} == {"generated"}
    assert "-" in drift["counterexamples"][0]["input"]

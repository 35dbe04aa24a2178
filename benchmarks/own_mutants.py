"""mutmut on the code that decides a verdict, against the tests that call it in their own process.

`nox --session mutants` runs this. It works on a copy, with `goldguard mutation` as any project would.
"""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import ENV, scratch_project

REPOSITORY = Path(__file__).resolve().parents[1]
MODULES = (
    "golden/comparison/matchers.py",
    "golden/comparison/pairing.py",
    "golden/comparison/values.py",
    "guard/lock/model.py",
    "guard/lock/weakening.py",
    "guard/lock/proof.py",
    "guard/mutation/score.py",
    "goldguard/verdict/criteria.py",
)
TESTS = ("tests/rules", "tests/oracle/test_comparison.py")


def mutate(modules: Sequence[str]) -> int:
    files = {
        ".specify/goldguard.yml": {"test_cmd": f"python -m pytest -q {' '.join(TESTS)}"},
        "specs/001-own/spec.md": "# goldguard\n",
    }
    with scratch_project(files) as root:
        for name in ("golden", "goldguard", "guard", "templates", "tests"):
            shutil.copytree(REPOSITORY / name, root / name, True, shutil.ignore_patterns("__pycache__"))
        shutil.copy(REPOSITORY / "pyproject.toml", root)
        # Links to folders, such as goldguard/golden, reach a copy of the project only from a repository.
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
        command = ["nice", "goldguard", "mutation", *(f"--path={path}" for path in modules or MODULES)]
        limits = {"SPECKIT_MUTATION_WORKERS": "1", "SPECKIT_MUTATION_MEMORY": "1G"}
        status = subprocess.run([*command, "--min-score=0.85"], cwd=root, env=limits | ENV).returncode
        (REPOSITORY / "build").mkdir(exist_ok=True)
        for result in root.glob(".specify/goldguard/*/mutation.json"):
            shutil.copy(result, REPOSITORY / "build")
    return status

"""Small features with one program, for tests of the oracle."""

from goldguard.golden.drift import measure_drift
from tests.support.scratch import FEATURE

SUM_EXAMPLE = "Given `[1,2,3]`, returns `6`"
ARTIFACTS = ".specify/goldguard/001-demo"


def spec(*requirements):
    lines = [f"- **FR-{number:03}**: {text}" for number, text in enumerate(requirements, 1)]
    return "# Feature Specification: Demo\n\n## Requirements\n\n" + "\n".join(lines) + "\n"


def program(expression, before=""):
    """Prints the expression as JSON, where `x` is the input."""
    read = "x = json.loads(sys.argv[1] if len(sys.argv) > 1 else sys.stdin.read())"
    return f"import json, os, sys\n{read}\n{before}\nprint(json.dumps({expression}))\n"


def golden(expression):
    return f"def execute(x):\n    return {expression}\n"


def demo(project, text=SUM_EXAMPLE, real=None, gold=None, vectors=None, files=None, **settings):
    """`vectors` is the whole of vectors.yaml, or just its list. Generation is off unless `fuzz` is given."""
    runs = {} if "call" in settings else {"real_cmd": "python real.py"}
    tree = {
        f"{FEATURE}/spec.md": spec(text),
        "real.py": program("sum(x)") if real is None else real,
        ".specify/goldguard.yml": {**runs, "fuzz": 0, **settings},
    }
    if gold is not None:
        tree[f"{FEATURE}/golden/default.py"] = gold
    if vectors is not None:
        tree[f"{FEATURE}/vectors.yaml"] = {"vectors": vectors} if isinstance(vectors, list) else vectors
    return project.write(tree | (files or {}))


def drift_of(project, **options):
    with project.workspace() as workspace:
        return measure_drift(workspace, **options)


def only_result(project):
    [result] = drift_of(project)["vectors"]
    return result


def statuses(project):
    return [result["status"] for result in drift_of(project)["vectors"]]

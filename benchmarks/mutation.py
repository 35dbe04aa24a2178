"""`goldguard mutation` against `mutmut run`: on the same mutants, and when a feature changed a tenth."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import ENV, Cost, cost_of, medians, report, scratch_project

MODULES = 20
CODE = """def fee(kg, zone):
    if kg <= {n}:
        return 5 + zone
    return 9 + (kg - {n}) * 2


def label(kg, zone):
    return "heavy" if fee(kg, zone) > 20 else "light"
"""
TESTS = """from shop.part{n} import fee, label


def test_fee():
    assert [fee({n}, 1), fee({n} + 2, 1)] == [6, 13]


def test_label():
    assert [label(0, 0), label({n} + 6, 0)] == ["light", "heavy"]
"""
SETTINGS = """[tool.mutmut]
source_paths = ["shop"]

[tool.pytest.ini_options]
pythonpath = ["."]
testpaths = ["tests"]
"""


def files() -> dict[str, str]:
    tree = {"pyproject.toml": SETTINGS, "shop/__init__.py": "", ".gitignore": "mutants/\n__pycache__/\n"}
    for n in range(MODULES):
        tree |= {f"shop/part{n}.py": CODE.format(n=n), f"tests/test_part{n}.py": TESTS.format(n=n)}
    return tree | {"specs/001-shop/spec.md": "# Shop\n\n- **FR-001**: Parcels MUST be priced.\n"}


def lock_the_last_tenth(root: Path) -> None:
    """The rest of the project is there before the feature."""
    numbers = range(MODULES - MODULES // 10, MODULES)
    code = {path: path.read_text() for path in (root / f"shop/part{n}.py" for n in numbers)}
    for path in code:
        path.write_text("def fee(kg, zone): ...\ndef label(kg, zone): ...\n")
    rows = "".join(f"| FR-001 | tests/test_part{n}.py |\n" for n in numbers)
    (root / "specs/001-shop/acceptance-tests.md").write_text(f"| Criterion | Test |\n|---|---|\n{rows}")
    who = "git config user.name Benchmark; git config user.email benchmark@example.invalid"
    script = f"git init -q; {who}; git add -A; git commit -qm skeleton; goldguard lock"
    subprocess.run(["sh", "-ec", script], cwd=root, env=ENV, check=True, stdout=subprocess.DEVNULL)
    for path, text in code.items():
        path.write_text(text)


def ours(root: Path, *options: str) -> Cost:
    shutil.rmtree(root / ".specify/goldguard", ignore_errors=True)
    return cost_of(["goldguard", "mutation", "--min-score=0.5", *options], root)


def bare(root: Path) -> Cost:
    shutil.rmtree(root / "mutants", ignore_errors=True)
    return cost_of(["mutmut", "run", "--max-children=2"], root)


def our_counts(root: Path) -> tuple[int, int]:
    result = json.loads((root / ".specify/goldguard/001-shop/mutation.json").read_text())
    return len(result["mutants"]), result["counts"]["killed"]


def bare_counts(root: Path) -> tuple[int, int]:
    records = (json.loads(path.read_text()) for path in root.glob("mutants/**/*.py.meta"))
    codes = [code for record in records for code in record["exit_code_by_key"].values()]
    return len(codes), codes.count(1)


def main() -> bool:
    with scratch_project(files()) as whole, scratch_project(files()) as part:
        lock_the_last_tenth(part)
        mutmut, everything, tenth = medians(
            1, lambda: bare(whole), lambda: ours(whole, "--path=shop"), lambda: ours(part)
        )
        counts = [bare_counts(whole), our_counts(whole), our_counts(part)]
    labels = ["mutmut run, whole project", "goldguard, whole project", "goldguard, the feature's tenth"]
    for label, cost, (made, killed) in zip(labels, [mutmut, everything, tenth], counts, strict=True):
        print(f"{label}: {cost.seconds:.1f} s, {made} mutants, {killed} killed")
    same = report("time against mutmut on the same mutants", everything.seconds / mutmut.seconds, at_most=1.2)
    scoped = report(
        "speed-up against mutmut on the whole project", mutmut.seconds / tenth.seconds, at_least=5
    )
    return same and scoped and counts[0] == counts[1]


if __name__ == "__main__":
    sys.exit(not main())

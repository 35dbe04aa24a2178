"""`verify --no-mutation` and `amend` on 3,000 tests and 20,000 tracked files, against the bare suite.

The bounds are for a suite whose bytecode is not cached, as in a fresh checkout.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import ENV, Cost, cost_of, medians, report, scratch_project

TRACKED_FILES, MODULES, TESTS_EACH = 20_000, 300, 10
FEATURES, MODULES_EACH = 3, 4
SETTINGS = '[tool.pytest.ini_options]\npythonpath = ["."]\ntestpaths = ["tests"]\n'
CONFTEST = """import pytest


@pytest.fixture
def lines():
    return [{"sku": f"A-{number}", "cents": 250 * number, "count": 2} for number in range(1, 5)]
"""
IMPORTS = "import json\nfrom dataclasses import dataclass\n\n\n"
ORDER = """@dataclass
class Order:
    lines: list
    zone: int = 1
"""
FUNCTION = '''

def invoice_{case}(order, discount=0):
    """The order's invoice as JSON, with the fee of its zone."""
{body}
'''
BODY = """    if discount < 0:
        raise ValueError("A discount cannot be negative.")
    goods = sum(line["cents"] * line["count"] for line in order.lines)
    return json.dumps({{"total": goods - discount + {case} * order.zone, "lines": len(order.lines)}})"""
TEST = """

def test_invoice_{case}(lines):
    order = part{module}.Order(lines, zone=2)
    invoice = json.loads(part{module}.invoice_{case}(order, discount=100))
    assert invoice == {{"total": 4900 + 2 * {case}, "lines": 4}}
"""
SCRIPT = """export function label{0}(item) {{
  const price = (item.cents / 100).toFixed(2);
  return item.count > {0} ? `${{item.sku}}: ${{price}} each` : item.sku;
}}

"""


def module_file(module: int) -> str:
    return f"shop/area{module // 20}/part{module}.py"


def test_file(module: int) -> str:
    return f"tests/area{module // 20}/test_part{module}.py"


def code(body: str = BODY, functions: int = TESTS_EACH) -> str:
    bodies = (FUNCTION.format(case=case, body=body.format(case=case)) for case in range(functions))
    return IMPORTS + ORDER + "".join(bodies)


def tests(module: int) -> str:
    cases = "".join(TEST.format(module=module, case=case) for case in range(TESTS_EACH))
    return f"import json\n\nfrom shop.area{module // 20} import part{module}\n{cases}"


def other_file(number: int) -> tuple[str, str]:
    """A file that no test loads, of 1 to 12 kB. Half of them are source."""
    rows, folder = range(3 + number % 23), f"group{number // 2000}/set{number // 100}"
    match number % 6:
        case 0 | 1:
            return f"services/{folder}/job{number}.py", code(functions=len(rows))
        case 2:
            return f"web/{folder}/view{number}.js", "".join(map(SCRIPT.format, range(2 * len(rows))))
        case 3:
            items = [{"sku": f"A-{row}", "cents": number + row} for row in range(8 * len(rows))]
            return f"catalog/{folder}/items{number}.json", json.dumps(items, indent=2)
        case 4:
            sales = (f"2024-01-{row % 28 + 1:02},A-{row},{number}\n" for row in range(20 * len(rows)))
            return f"data/{folder}/sales{number}.csv", "".join(sales)
    return f"docs/{folder}/page{number}.md", "An invoice lists each line of an order.\n" * 10 * len(rows)


def files() -> dict[str, str]:
    """The project before its features."""
    tree = {"pyproject.toml": SETTINGS, ".gitignore": "__pycache__/\n", "tests/conftest.py": CONFTEST}
    tree["shop/__init__.py"] = ""
    for module in range(FEATURES * MODULES_EACH, MODULES):
        tree |= {module_file(module): code(), test_file(module): tests(module)}
        tree[f"shop/area{module // 20}/__init__.py"] = ""
    return tree | dict(map(other_file, range(TRACKED_FILES - len(tree))))


def shell(root: Path, script: str) -> None:
    subprocess.run(["sh", "-ec", script], cwd=root, env=ENV, check=True, stdout=subprocess.DEVNULL)


def write(root: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def deliver(root: Path, feature: int) -> None:
    """Commit a spec and a skeleton, lock the tests, and build the code."""
    name, modules = f"{feature + 1:03}-invoices", range(feature * MODULES_EACH, (feature + 1) * MODULES_EACH)
    criteria = "".join(f"- **FR-{one + 1:03}**: Part {one} MUST make invoices.\n" for one in modules)
    write(root, {f"specs/{name}/spec.md": f"# Invoices\n\n## Requirements\n\n{criteria}"})
    write(root, {module_file(one): code("    raise NotImplementedError") for one in modules})
    shell(root, "git add -A; git commit -qm skeleton")
    rows = "".join(f"| FR-{one + 1:03} | {test_file(one)} |\n" for one in modules)
    write(root, {f"specs/{name}/acceptance-tests.md": f"| Criterion | Test |\n|---|---|\n{rows}"})
    write(root, {test_file(one): tests(one) for one in modules})
    shell(root, f"goldguard lock --feature {name}")
    write(root, {module_file(one): code() for one in modules})
    shell(root, "git commit -qam code")


def build(root: Path) -> None:
    shell(root, "git init -q; git config user.name Benchmark; git config user.email bench@example.invalid")
    shell(root, "git config gc.auto 0; git add -A; git commit -qm start; git gc -q")
    for feature in range(FEATURES):
        deliver(root, feature)


def bare_with_bytecode(root: Path) -> Cost:
    """A second run in a row. goldguard has no such gain: it trusts no bytecode, and deletes the project's."""
    command = ["env", "-u", "PYTHONDONTWRITEBYTECODE", "python", "-m", "pytest", "-q"]
    cost_of(command, root)
    return cost_of(command, root)


def verify(root: Path, *, cold: bool) -> Cost:
    if cold:
        shutil.rmtree(root / ".specify/goldguard", ignore_errors=True)
    return cost_of(["goldguard", "verify", "--no-mutation", "--check", f"--feature={FEATURES:03}"], root)


def amend(root: Path) -> Cost:
    """Change what a locked test expects. The code meets it, so only the knock-out can prove it."""
    path = root / test_file(FEATURES * MODULES_EACH - 1)
    path.write_text(path.read_text().replace("discount=100", "discount=200", 1).replace("4900", "4800", 1))
    cost = cost_of(["goldguard", "amend", "--reason=A larger discount"], root)
    shell(root, f"grep -q knock specs/{FEATURES:03}-invoices/lock.json; git reset -q --hard HEAD^")
    return cost


def main() -> bool:
    with scratch_project(files()) as root:
        build(root)
        bare, compiled, cold, warm, amended = medians(
            3,
            lambda: cost_of(["python", "-B", "-m", "pytest", "-q"], root),
            lambda: bare_with_bytecode(root),
            lambda: verify(root, cold=True),
            lambda: verify(root, cold=False),
            lambda: amend(root),
        )
    print(f"pytest {bare.seconds:.1f} s, verify {warm.seconds:.1f} s, amend {amended.seconds:.1f} s")
    print(f"verify / pytest with its bytecode cached: {warm.seconds / compiled.seconds:.2f} (no bound)")
    return all(
        [
            report("verify / pytest", warm.seconds / bare.seconds, at_most=1.5),
            report("verify without earlier artifacts / pytest", cold.seconds / bare.seconds, at_most=1.5),
            report("amend / pytest", amended.seconds / bare.seconds, at_most=2.5),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())

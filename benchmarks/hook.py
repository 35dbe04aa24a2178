"""What a hook call costs, as a multiple of `python -c pass`: python benchmarks/hook.py [--rounds N]

It installs the package, not editable, in a scratch environment. The calls take turns, and are compared by
their median CPU time, that of child processes included. Exits 1 if a call is over its limit.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from goldguard.core.values import digest_of
from goldguard.guard.lock.model import Check, Content, Lock
from goldguard.setup.samples import sample_payload

REPOSITORY = Path(__file__).resolve().parents[1]
FILE_LIMIT, SHELL_LIMIT = 2, 3
TESTS_A_FILE, CRITERIA, VECTORS, AMENDMENTS = 3, 30, 30, 3
EVERYDAY = "cd app && python -m pytest -q ../tests 2>&1 | tail -20 > ../run.log"


def install(scratch: Path) -> Path:
    """The folder of the programs. The environment has no pip or setuptools, which slow every start."""
    skipped = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "tests", "examples")
    source = shutil.copytree(REPOSITORY, scratch / "source", symlinks=True, ignore=skipped)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", scratch / "env"], check=True)
    python = scratch / "env/bin/python"
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "-q", source], check=True)
    return python.parent


def lock_text(test_files: list[str]) -> str:
    """A lock of these files, with the checks and history of a feature that has been worked on."""
    criteria = {f"FR-{n:03}": digest_of(n)[:32] for n in range(CRITERIA)}
    red = Check(criteria=["FR-001", "FR-002"], red=True, proof="red: NotImplementedError")
    content = Content(
        reference=digest_of("commit")[:40],
        files={name: digest_of(name) for name in test_files},
        tests={
            f"{name}::test_fr001_the_total_includes_tax_{n}": red | {"file": name}
            for name in test_files
            for n in range(TESTS_A_FILE)
        },
        vectors={f"lit-{digest_of(n)[:12]}": red | {"literal": True} for n in range(VECTORS)},
        criteria=criteria,
        sources={name: digest_of(name) for name in ("spec.md", "plan.md")},
        settings={"test_cmd": ["pytest"]},
        harness={"pytest.ini": {"pytest setting pythonpath": "."}},
    )
    lock = Lock(content).then("lock")
    for _ in range(AMENDMENTS):
        lock = lock.then("amendment", reason="a path was wrong", changes=[f"{test_files[0]} was changed"])
        lock = lock.then("acceptance", accepts=[lock.digest], by="person")
    return lock.to_text()


def make_project(root: Path, locked: int, features: int, current: str) -> None:
    files = {
        ".specify/feature.json": json.dumps({"feature_directory": f"specs/{current}"}),
        f"specs/{current}/spec.md": "",
        ".specify/goldguard.yml": "test_cmd: pytest\n",
        "app/shop.py": "",
    }
    for feature in range(features):
        numbers = range(feature, locked, features)
        tests = {
            f"tests/area{n // 50}/test_case{n}.py": f"def test_it():\n    assert f({n})\n" for n in numbers
        }
        documents = {"lock.json": lock_text(list(tests)), "acceptance-tests.md": "", "spec.md": ""}
        files |= tests | {f"specs/{feature:03}-part/{name}": text for name, text in documents.items()}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    subprocess.run(["git", "init", "-q", root], check=True)


def calls(root: Path) -> list[tuple[str, int, int, str]]:
    """Each call's name, limit, exit status and payload."""

    def payload(write: str = "", command: str = "", after: bool = False) -> str:
        return json.dumps(sample_payload("claude", str(root), write=write, command=command, after=after))

    return [
        ("file tool, allowed", FILE_LIMIT, 0, payload(write=f"{root}/app/shop.py")),
        ("file tool, denied", FILE_LIMIT, 2, payload(write=f"{root}/tests/area0/test_case0.py")),
        ("shell, allowed", SHELL_LIMIT, 0, payload(command=EVERYDAY)),
        ("shell, afterwards", SHELL_LIMIT, 0, payload(command=EVERYDAY, after=True)),
        ("shell, denied", SHELL_LIMIT, 2, payload(command="sed -i s/f/g/ tests/area0/*.py")),
    ]


def cpu_time(command: list[str], payload: str, status: int) -> float:
    env = {"PATH": os.environ["PATH"], "HOME": os.environ.get("HOME", "/")}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=env, text=True
    ) as process:
        assert process.stdin
        assert process.stderr
        process.stdin.write(payload)
        process.stdin.close()
        message = process.stderr.read()
        _, ended, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status or bool(message) != bool(status):
        sys.exit(f"{command[0]} gave the wrong answer to {payload}: {message}")
    return usage.ru_utime + usage.ru_stime


def measure(programs: Path, root: Path, rounds: int) -> bool:
    bare: list[float] = []
    times: dict[str, list[float]] = {}
    for _ in range(rounds):
        bare.append(cpu_time([str(programs / "python"), "-c", "pass"], "", 0))
        for name, _, status, payload in calls(root):
            times.setdefault(name, []).append(cpu_time([str(programs / "goldguard-hook")], payload, status))
    print(f"  {'python -c pass':20} {statistics.median(bare) * 1000:.1f} ms")
    within = True
    for name, limit, _, _ in calls(root):
        ratio = statistics.median(time / base for time, base in zip(times[name], bare, strict=True))
        print(f"  {name:20} {ratio:.2f} times (limit {limit}){'' if ratio <= limit else '  OVER'}")
        within &= ratio <= limit
    return within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds
    results = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        programs = install(scratch)
        for locked, features, current in ((3, 1, "000-part"), (2000, 20, "000-part"), (2000, 20, "new")):
            make_project(root := scratch / f"{current}-{locked}", locked, features, current)
            print(
                f"{locked} locked files" + (", while a new feature has no lock" if current == "new" else "")
            )
            results.append(measure(programs, root, rounds))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

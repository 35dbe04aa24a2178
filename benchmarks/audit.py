"""`goldguard audit --all --no-run` on 100 features and 1,000 files of tests, and on a quarter of that."""

import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import GIT, cost_of, medians, report, scratch_project

FEATURES, FILES_EACH, TESTS_EACH = 100, 10, 8
STORIES, SCENARIOS, REQUIREMENTS = 4, 4, 22  # The 38 criteria of a median spec.
COMMAND = ["goldguard", "audit", "--all", "--no-run"]


def feature_files(number: int) -> dict[str, str]:
    """Half of the files are named by a task, and a quarter of the tests name a requirement."""
    chance, folder = random.Random(number), f"specs/{number:03}-feature"
    vocabulary = ["".join(chance.choices("abcdefghiklmnoprstu", k=7)) for _ in range(60)]
    vocabulary += "user list save show error empty valid order page item".split() * 3

    def words(count: int, between: str = " ") -> str:
        return between.join(chance.choices(vocabulary, k=count))

    spec = "# Feature\n\n## User Scenarios\n"
    for story in range(1, STORIES + 1):
        spec += f"\n### User Story {story} - {words(3)} (Priority: P{story})\n\n{words(30)}\n\n"
        spec += "**Acceptance Scenarios**:\n\n" + "".join(
            f"{at}. **Given** {words(5)}, **When** {words(5)}, **Then** {words(6)}.\n"
            for at in range(1, SCENARIOS + 1)
        )
    spec += "\n## Requirements\n\n"
    spec += "".join(f"- **FR-{at:03}**: It MUST {words(12)}.\n" for at in range(1, REQUIREMENTS + 1))
    files, tasks = {f"{folder}/spec.md": spec}, ""
    for at in range(FILES_EACH):
        path = f"tests/part{number}/test_{vocabulary[at]}.py"
        tasks += f"- [X] T{at:03} [US{at % STORIES + 1}] {words(6)}{f' in {path}' if at % 2 else ''}\n"
        ids = (f"fr{chance.randint(1, REQUIREMENTS):03}_" * (test % 4 == 0) for test in range(TESTS_EACH))
        files[path] = "from app import run\n" + "".join(
            f"\n\ndef test_{name}{words(4, '_')}():\n    made = run({words(2)!r})\n"
            f"    assert made.{words(1)} == 7\n"
            for name in ids
        )
    return files | {f"{folder}/tasks.md": tasks}


@contextmanager
def built_project(features: int) -> Iterator[Path]:
    """One commit for each feature."""
    parts = [feature_files(number) for number in range(features)]
    with scratch_project({name: text for part in parts for name, text in part.items()}) as root:
        subprocess.run([*GIT, "init", "-q"], cwd=root, check=True)
        for part in parts:
            for command in (("add", *part), ("commit", "-qm", "work")):
                subprocess.run([*GIT, *command], cwd=root, check=True)
        yield root


def main() -> bool:
    with built_project(FEATURES) as large, built_project(FEATURES // 4) as small:
        whole, quarter, start = medians(
            5,
            lambda: cost_of(COMMAND, large),
            lambda: cost_of(COMMAND, small),
            lambda: cost_of(["goldguard", "--version"], large),
        )
    print(f"audit {whole.seconds:.2f} s, a quarter {quarter.seconds:.2f} s, --version {start.seconds:.2f} s")
    growth = (whole.seconds - start.seconds) / (quarter.seconds - start.seconds)
    return all(
        [
            report("audit / start-up", whole.seconds / start.seconds, at_most=20),
            report("four times the project, without start-up", growth, at_most=5),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())

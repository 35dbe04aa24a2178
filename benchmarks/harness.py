"""What the benchmarks share: a scratch project, and timing that a busy machine disturbs little."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(sys.executable).parent
ENV = os.environ | {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}
GIT = ("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "commit.gpgsign=false")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


@contextmanager
def scratch_project(files: Mapping[str, object]) -> Iterator[Path]:
    """Text is written as it is, anything else as JSON."""
    with tempfile.TemporaryDirectory(prefix="goldguard-bench-") as folder:
        root = Path(folder).resolve()
        (root / ".specify").mkdir()
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content if isinstance(content, str) else json.dumps(content))
        yield root


def cost_of(command: Sequence[str], folder: Path, stdin: Path | None = None) -> Cost:
    """Run a command that must succeed."""
    with open(stdin or os.devnull, "rb") as source:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=ENV, stdin=source, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def medians(rounds: int, *contenders: Callable[[], Cost]) -> list[Cost]:
    """The contenders take turns, so that a slow spell of the machine hits them alike."""
    costs = [[contender() for contender in contenders] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.seconds for cost in column), max(cost.peak_mb for cost in column))
        for column in zip(*costs, strict=True)
    ]


def report(label: str, figure: float, *, at_most: float | None = None, at_least: float | None = None) -> bool:
    """Print a figure beside its bound, and say whether it holds."""
    holds = (at_most is None or figure <= at_most) and (at_least is None or figure >= at_least)
    bound = f"at most {at_most:g}" if at_most is not None else f"at least {at_least:g}"
    print(f"{label}: {figure:.2f} ({bound}){'' if holds else '  MISSED'}")
    return holds

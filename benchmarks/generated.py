"""Generated inputs on a `call:` target against one Python process for each; then ten times as many."""

import json
import sys

from benchmarks.harness import cost_of, medians, report, scratch_project

INPUTS = 10_000
STARTS = 100
FILES = {
    ".specify/goldguard.yml": "call: real:total\n",
    "specs/001-sum/spec.md": "# Sum\n\n## Requirements\n\n- **FR-001**: Given `[1,2,3]`, returns `6`\n",
    "specs/001-sum/golden/default.py": "def execute(numbers):\n    return sum(numbers)\n",
    "real.py": "def total(numbers):\n    return sum(reversed(numbers))\n",
    "main.py": "import json, sys, real\nprint(json.dumps(real.total(json.loads(sys.argv[1]))))\n",
    "inputs": "[1,2,3]\n" * STARTS,
}


def drift(count: int) -> list[str]:
    return ["goldguard", "drift", "--mode", "strict", "--fuzz", str(count)]


def main() -> bool:
    with scratch_project(FILES) as root:
        warm, cold = medians(
            5,
            lambda: cost_of(drift(INPUTS), root),
            lambda: cost_of(["xargs", "-n", "1", "python", "main.py"], root, root / "inputs"),
        )
        large = cost_of(drift(10 * INPUTS), root)
        passed = json.loads((root / ".specify/goldguard/001-sum/drift.json").read_text())["counts"]["PASS"]
    each, start = warm.seconds / INPUTS, cold.seconds / STARTS
    print(
        f"{INPUTS:,} inputs: {warm.seconds:.2f} s, {each * 1e6:.0f} µs each; a process: {start * 1e3:.1f} ms"
    )
    print(f"{passed:,} vectors: {large.seconds:.1f} s")
    return all(
        [
            report("times faster than a process each", start / each, at_least=100),
            report("vectors run", passed, at_least=10 * INPUTS),
            report("time for 10 times the inputs", large.seconds / warm.seconds, at_most=11),
            report("peak MB", large.peak_mb, at_most=500),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())

"""`goldguard extract` on a 1 MB spec and 10,000 vectors, against a quarter of each."""

import sys
from pathlib import Path

from benchmarks.harness import cost_of, medians, report, scratch_project

SIZE = 10_000
FILLER = "The system MUST add up what it is given, in order, for case"


def files(size: int) -> dict[str, str]:
    items = (f"- **FR-{n}**: {FILLER} {n}. Input: [{n}, 1] -> Output: {n + 1}\n" for n in range(1, size + 1))
    entries = (
        f"  - {{id: v{n}, covers: [FR-{n}], input: [{n}, 2], output: {n + 2}}}\n" for n in range(1, size + 1)
    )
    return {
        "specs/001-sum/spec.md": "# Sum\n\n## Requirements\n\n" + "".join(items),
        "specs/001-sum/vectors.yaml": "vectors:\n" + "".join(entries),
    }


def vectors_found(root: Path) -> int:
    return len((root / ".specify/goldguard/001-sum/vectors.jsonl").read_text().splitlines()) - 1


def main() -> bool:
    with scratch_project(files(SIZE // 4)) as small_root, scratch_project(files(SIZE)) as root:
        small, large = medians(
            3,
            lambda: cost_of(["goldguard", "extract"], small_root),
            lambda: cost_of(["goldguard", "extract"], root),
        )
        megabytes = (root / "specs/001-sum/spec.md").stat().st_size / 2**20
        print(f"{megabytes:.2f} MB, {vectors_found(root):,} vectors: {large.seconds:.1f} s")
    print(f"A quarter of that: {small.seconds:.1f} s")
    linear = report("time for 4 times the input", large.seconds / small.seconds, at_most=5)
    return report("peak MB", large.peak_mb, at_most=300) and linear


if __name__ == "__main__":
    sys.exit(not main())

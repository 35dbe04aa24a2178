"""500 command vectors through `goldguard drift`, against `xargs -P` merely starting the same programs."""

import json
import sys

from benchmarks.harness import cost_of, medians, report, scratch_project
from goldguard.core.supervisor import default_jobs

VECTORS = 500
PROGRAM = "import json, sys\nprint(json.dumps(sum(json.loads(sys.argv[1]))))\n"


def main() -> bool:
    inputs = [[number, number + 1, 7] for number in range(VECTORS)]
    entries = (
        f"  - {{id: v{at}, input: {given}, output: {sum(given)}}}\n" for at, given in enumerate(inputs)
    )
    files = {
        ".specify/goldguard.yml": "real_cmd: python real.py\n",
        "specs/001-sum/spec.md": "# Sum\n\n## Requirements\n\n- **FR-001**: It MUST add up a list.\n",
        "specs/001-sum/vectors.yaml": "vectors:\n" + "".join(entries),
        "real.py": PROGRAM,
        "inputs": "".join(json.dumps(given, separators=(",", ":")) + "\n" for given in inputs),
    }
    jobs = str(default_jobs())
    with scratch_project(files) as root:
        ours, bare = medians(
            5,
            lambda: cost_of(["goldguard", "drift", "--mode", "strict", "--jobs", jobs], root),
            lambda: cost_of(["xargs", "-P", jobs, "-n", "1", "python", "real.py"], root, root / "inputs"),
        )
    print(f"{VECTORS} vectors, {jobs} jobs: drift {ours.seconds:.2f} s, xargs {bare.seconds:.2f} s")
    return report("drift / xargs", ours.seconds / bare.seconds, at_most=1.25)


if __name__ == "__main__":
    sys.exit(not main())

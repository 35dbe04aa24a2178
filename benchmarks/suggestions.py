"""How often `audit` has a right test among its three suggestions, in projects whose links are hidden."""

import json
import subprocess
import sys
from collections import Counter

from benchmarks.harness import ENV, GIT, report, scratch_project
from benchmarks.projects.reader import Sample, samples


def suggested(sample: Sample, with_history: bool) -> dict[tuple[str, str], list[str]]:
    commits = [files for _, files in sorted(sample.commits.items())]
    with scratch_project({path: text for files in commits for path, text in files.items()}) as root:
        if with_history:
            subprocess.run([*GIT, "init", "-q"], cwd=root, check=True)
            for command in (one for files in commits for one in (("add", *files), ("commit", "-qm", "work"))):
                subprocess.run([*GIT, *command], cwd=root, check=True)
        printed = subprocess.check_output(
            ["goldguard", "audit", "--all", "--no-run", "--json"], cwd=root, env=ENV
        )
    features = json.loads(printed)["features"].items()
    return {(name, one["id"]): one["suggested"] for name, audit in features for one in audit["criteria"]}


def share_found(name: str, with_history: bool) -> float:
    counts = Counter[tuple[str, bool]]()
    for sample in samples(name):
        found, is_english = suggested(sample, with_history), sample.language == "English"
        for criterion, right in sample.answers.items():
            hits = [any(part in test for part in right) for test in found[criterion]]
            counts["all", is_english] += bool(right)
            counts["three", is_english] += any(hits)
            counts["first", is_english] += any(hits[:1])
    for is_english, label in ((True, "English"), (False, "other languages")):
        first, three, total = (counts[key, is_english] for key in ("first", "three", "all"))
        history = "with" if with_history else "without"
        print(f"{name}, {history} history, {label}: first {first}, among three {three}, of {total}")
    return sum(counts["three", key] for key in (True, False)) / sum(
        counts["all", key] for key in (True, False)
    )


def main(name: str = "held_out") -> bool:
    share_found(name, with_history=False)
    return report("a right test among the three", share_found(name, with_history=True), at_least=0.6)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))

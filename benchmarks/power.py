"""How many one-line bugs that pass the examples are exposed by 200 generated inputs, beside Hypothesis.

Inputs come from the real generator and its workers. The bugs and the correct twins run in this process.
Usage: python -m benchmarks.power [held_out|tuning] [--seed N] [--alone]
"""

import argparse
import json
import signal
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from benchmarks.corpus.reader import Entry, read_corpus
from benchmarks.corpus.rival import hypothesis_inputs
from benchmarks.harness import report, scratch_project
from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.project import Project
from goldguard.golden.generation.inputs import TargetInfo, generate
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.results.judge import judge
from goldguard.golden.workers.python_worker import answer

INPUTS = 200
Cases = Sequence[tuple[Vector, Outcome]]


def first_failure(function: Callable[[Any], Any], cases: Cases, target: Target) -> Vector | None:
    for vector, golden in cases:
        signal.setitimer(signal.ITIMER_VIRTUAL, 2)
        real: Any = answer(function, [json.loads(json.dumps(vector["input"]))], {}, {"max_depth": 100})
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if judge(vector, target, golden, real)["status"] != "PASS":
            return vector
    return None


def measure(entry: Entry, seed: int, with_rival: bool) -> Counter[str]:
    target = Target("default", call="real:f", spread=entry.spread)
    examples: list[Vector] = [
        {"id": str(at), "target": target.name, "origin": "authored", "covers": [], "input": given}
        for at, given in enumerate(entry.examples)
    ]
    files = {"specs/001-f/spec.md": "# F\n", "specs/001-f/golden/default.py": entry.golden}
    with scratch_project(files) as root, ConfinedSupervisor(confinement_of(Project(root))) as supervisor:
        info = TargetInfo(Project(root).feature(""), target, examples)
        made = generate(info, INPUTS, [seed], supervisor)
        # Hypothesis gets its 200 inputs too, of those that the golden takes, from up to five times as many.
        drawn = hypothesis_inputs(entry.examples, entry.spread, 5 * INPUTS, seed) if with_rival else []
        with info.explored([], supervisor) as (checker, _):
            taken = [trial for trial in checker.try_all(drawn) if not trial.rejection][:INPUTS]
    shown, rival = (
        [(checker.vector(trial), trial.outcome) for trial in trials] for trials in (checker.examples, taken)
    )
    tally: Counter[str] = Counter()
    if made.shortfall or (alarm := first_failure(entry.compiled(entry.twin), [*shown, *made.cases], target)):
        tally["false alarms"] += 1
        print(f"false alarm  {entry.name}: {made.shortfall or alarm}"[:200])
    for change, source in entry.bugs.items():
        bug = entry.compiled(source)
        if first_failure(bug, shown, target) is None:
            is_exposed = first_failure(bug, made.cases, target) is not None
            tally.update(bugs=1, ours=is_exposed, hypothesis=first_failure(bug, rival, target) is not None)
            print(end="" if is_exposed else f"missed  {entry.name}: {change}\n", flush=True)
    return tally


def main() -> bool:
    parser = argparse.ArgumentParser()
    parser.add_argument("corpus", nargs="?", default="held_out", choices=["held_out", "tuning"])
    parser.add_argument("--seed", type=int, default=42)
    parser.add_argument("--alone", action="store_true", help="leave Hypothesis out")
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    entries = read_corpus(options.corpus)
    tally = sum((measure(entry, options.seed, not options.alone) for entry in entries), Counter[str]())
    print(f"{len(entries)} functions, {tally['bugs']} bugs that pass the examples, {tally['ours']} exposed")
    if not options.alone:
        print(f"Hypothesis exposed {tally['hypothesis']}: {100 * tally['hypothesis'] / tally['bugs']:.1f}%")
    is_strong = report("per cent exposed", 100 * tally["ours"] / tally["bugs"], at_least=90)
    return report("false alarms", tally["false alarms"], at_most=0) and is_strong


if __name__ == "__main__":
    sys.exit(not main())

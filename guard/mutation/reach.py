"""Which vectors reach a file that cannot be given probes: those of a target that fails without it."""

from collections.abc import Iterable
from dataclasses import dataclass

from goldguard.guard.mutation.outcome import INVALID, KILLED, Inconclusive
from goldguard.guard.mutation.tool import Lab

_UNREADABLE = "}) this is no program\n"


@dataclass(frozen=True)
class Reach:
    targets: list[str]
    vectors: list[str]


def vectors_reaching(lab: Lab, files: Iterable[str]) -> dict[str, Reach]:
    worker, by_target = lab.workers[0], lab.vectors.by_target
    # A target that does not run on the worker could not run a mutant either.
    usable = [target for target, names in by_target.items() if not lab.vectors.baseline(worker, names[0])]
    reached = {}
    for file in files:
        with worker.rewritten({file: _UNREADABLE}):
            targets = [
                name
                for name in usable
                if lab.vectors.trial(worker, by_target[name][:1]).status in (KILLED, INVALID)
            ]
        reached[file] = Reach(targets, [name for target in targets for name in by_target[target]])
    for name in sorted({name for reach in reached.values() for name in reach.vectors}):
        if failure := lab.vectors.baseline(worker, name):
            raise Inconclusive(f"the vector {name} fails without any mutant: {failure}")
    return reached

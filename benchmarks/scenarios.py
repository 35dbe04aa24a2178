"""How many bugs that pass the authored scenarios are exposed by the generated ones, beside Schemathesis.

Each folder in subjects/ has the right code (app.py or app.js), vectors.yaml, model.py and bugs.yaml.
Usage: python -m benchmarks.scenarios [--seed N] [--peer] [NAME...]
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.harness import ENV, report, scratch_project
from benchmarks.scenarios_peer import peer_failures
from goldguard.core.artifacts import Workspace
from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.project import Project
from goldguard.golden.model.outputs import VECTORS
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.results.judge import judge
from goldguard.golden.runners.batches import Subject
from goldguard.golden.runners.choice import real_runner
from goldguard.golden.stages.extract import targets_in
from goldguard.golden.stages.sandbox_up import open_sandboxes

SUBJECTS = Path(__file__).with_name("subjects")
FEATURE = "001-subject"


def files_of(folder: Path) -> dict[str, str]:
    code = [*folder.glob("app.*"), SUBJECTS / "web.py"]
    return {path.name: path.read_text() for path in code} | {
        f"specs/{FEATURE}/spec.md": f"# {folder.name}\n",
        f"specs/{FEATURE}/vectors.yaml": (folder / "vectors.yaml").read_text(),
        f"specs/{FEATURE}/golden/main.py": (folder / "model.py").read_text(),
    }


@contextmanager
def planted(root: Path, bug: dict[str, str]) -> Iterator[None]:
    (code,) = root.glob("app.*")
    right = code.read_text()
    assert right.count(bug["old"]) == 1, f"'{bug['name']}' does not fit in exactly one place."
    code.write_text(right.replace(bug["old"], bug["new"]))
    # Bytecode of the same size and second would pass for the new code.
    shutil.rmtree(root / "__pycache__", ignore_errors=True)
    yield
    code.write_text(right)


def first_failure(workspace: Workspace, vectors: Sequence[Vector]) -> int | None:
    """The place of the first scenario that the code does not pass."""
    feature, (target,) = workspace.feature, targets_in(workspace.read_header(VECTORS)).values()
    with (
        closing(open_sandboxes(workspace, "real")) as sandboxes,
        real_runner(feature, target) as runner,
        ConfinedSupervisor(confinement_of(feature.project)) as supervisor,
    ):
        subject = Subject(runner, sandboxes.answer)
        for at, vector in enumerate(vectors):
            (real,) = subject.answer_all([vector], supervisor)
            result = judge(vector, target, Outcome(), real, sandboxes.fixtures)
            # An ERROR may be the machine's fault, so it must not count as a find.
            assert result["status"] in ("PASS", "FAIL"), result
            if result["status"] == "FAIL":
                return at
    return None


def drift(root: Path, seed: int) -> tuple[str, float]:
    """What a default drift has against the code, if anything, and how long it took."""
    command, started = ["goldguard", "drift", "--json", "--seed", str(seed)], time.perf_counter()
    printed = subprocess.run(command, cwd=root, env=ENV, stdout=subprocess.PIPE, check=True).stdout
    seconds, found = time.perf_counter() - started, json.loads(printed)
    failed = (str(result) for result in found["vectors"] if result["status"] != "PASS")
    return "" if found["verdict"] == "PASS" else next(failed, found["verdict"]), seconds


def measure(folder: Path, seed: int, with_peer: bool) -> Counter[str]:
    bugs, openapi = YAML(typ="safe").load(folder / "bugs.yaml"), folder / "openapi.yaml"
    with scratch_project(files_of(folder)) as root:
        alarm, seconds = drift(root, seed)
        if alarm:
            print(f"false alarm  {folder.name}: {alarm}")
            return Counter(alarms=1, bugs=len(bugs))
        workspace = Workspace(Project(root).feature(""), root / ".specify/goldguard" / FEATURE)
        vectors = list(workspace.read_records(VECTORS))
        authored = sum(vector["origin"] != "generated" for vector in vectors)
        steps = sum(len(vector["steps"]) for vector in vectors[authored:])
        print(f"{folder.name}: {len(vectors) - authored} generated scenarios, {steps} steps, {seconds:.1f} s")
        usual = peer_failures(root, openapi, seconds, seed) if with_peer and openapi.exists() else None
        tally = Counter(bugs=len(bugs))
        for bug in bugs:
            with planted(root, bug):
                at = first_failure(workspace, vectors)
                assert at is None or at >= authored, f"'{bug['name']}' fails {vectors[at]['id']}."
                tally.update(ours=at is not None)
                print(f"  {'missed' if at is None else at - authored + 1:>6}  {bug['name']}", flush=True)
                if usual is not None:
                    new = peer_failures(root, openapi, seconds, seed) - usual
                    tally.update(served=1, ours_served=at is not None, peer=bool(new))
                    print(f"{'':10}Schemathesis: {'; '.join(sorted(new)) or 'missed'}", flush=True)
    return tally


def main() -> bool:
    names = sorted(path.parent.name for path in SUBJECTS.glob("*/bugs.yaml"))
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(names)}")
    parser.add_argument("--seed", type=int, default=42)
    parser.add_argument("--peer", action="store_true", help="also run Schemathesis on the services")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no subject {', '.join(sorted(unknown))}")
    print("Before each bug: how many generated scenarios it took to expose it.")
    chosen = options.names or names
    tally = sum((measure(SUBJECTS / name, options.seed, options.peer) for name in chosen), Counter[str]())
    print(f"{len(chosen)} subjects, {tally['bugs']} bugs, {tally['ours']} exposed")
    if tally["served"]:
        print(
            f"Of {tally['served']} in services: {tally['ours_served']}, and by Schemathesis {tally['peer']}"
        )
    is_strong = report("per cent exposed", 100 * tally["ours"] / tally["bugs"], at_least=90)
    return report("false alarms", tally["alarms"], at_most=0) and is_strong


if __name__ == "__main__":
    sys.exit(not main())

"""Tasks that run the vectors: `drift`, and its stages one by one."""

from collections.abc import Sequence

from goldguard.tasks.command import command, is_strict, job_count


@command(
    iterable=("vector",),
    vector="Run only the vector with this id. May be repeated.",
    target="Run only this target's vectors.",
    real_cmd="Run the vectors on this program, in place of the target's own.",
    keep="Leave the sandboxes of the vectors that do not pass, and print where they are.",
)
def drift(
    feature: str = "",
    all: bool = False,
    mode: str = "",
    jobs: str = "",
    vector: Sequence[str] | None = None,
    target: str = "",
    real_cmd: str = "",
    keep: bool = False,
    json: bool = False,
) -> None:
    """Run the code against the spec's examples, the vectors and the goldens.

    Example: goldguard drift --feature 001-cart --mode strict
    """
    from goldguard.commands.drift import Selection, run_drift

    selection = Selection(tuple(vector or ()), target, real_cmd)
    run_drift(feature, all, selection, job_count(jobs), is_strict(mode), json, keep)


@command()
def extract(feature: str = "", json: bool = False) -> None:
    """Read the criteria and vectors into criteria.json and vectors.jsonl.

    Example: goldguard extract --feature 001-cart
    """
    from goldguard.commands.stages import run_extract

    run_extract(feature, json)


@command()
def run_golden(feature: str = "", jobs: str = "", json: bool = False) -> None:
    """Run the goldens on vectors.jsonl, into golden.jsonl.

    Example: goldguard run-golden --jobs 4
    """
    from goldguard.commands.stages import GOLDEN_SIDE, run_side

    run_side(GOLDEN_SIDE, feature, job_count(jobs), json)


@command()
def run_real(feature: str = "", jobs: str = "", json: bool = False) -> None:
    """Run the code under test on vectors.jsonl, into real.jsonl.

    Example: goldguard run-real --jobs 4
    """
    from goldguard.commands.stages import REAL_SIDE, run_side

    run_side(REAL_SIDE, feature, job_count(jobs), json)


@command()
def compare(feature: str = "", mode: str = "", json: bool = False) -> None:
    """Judge the recorded runs, into drift.json and drift-report.md.

    Example: goldguard compare --mode strict
    """
    from goldguard.commands.drift import run_compare

    run_compare(feature, is_strict(mode), json)

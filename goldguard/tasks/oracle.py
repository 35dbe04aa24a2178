"""Tasks that run the vectors: `drift`, and its stages one by one."""

from goldguard.tasks.command import command, is_strict, job_count, whole_number

_GENERATION_HELP = {
    "fuzz": "How many inputs to generate for each target that has a golden. Default: its setting, else 200.",
    "seed": "Which inputs to generate. Default: 42. Each further --seed adds a round.",
}


def _generation(fuzz: str, seeds: list[str]) -> tuple[int | None, list[int]]:
    given = [whole_number("seed", seed, most=2**256) for seed in seeds]
    return whole_number("fuzz", fuzz, most=1_000_000), [seed for seed in given if seed is not None]


@command(
    vector="Run only the vector with this id. May be repeated.",
    target="Run only this target's vectors.",
    real_cmd="Run the vectors on this program, in place of the target's own.",
    base="The branch that --changed compares with. Default: the main one.",
    shard="I/N: run only this part of the vectors, for `compare` or `verify` to merge.",
    keep="Leave the sandboxes of the vectors that do not pass, and print where they are.",
    **_GENERATION_HELP,
)
def drift(
    feature: str,
    all: bool,
    changed: bool,
    base: str,
    shard: str,
    mode: str,
    jobs: str,
    vector: list[str],
    target: str,
    real_cmd: str,
    fuzz: str,
    seed: list[str],
    keep: bool,
    json: bool,
) -> None:
    """Run the code against the spec's examples, the vectors and the goldens.

    Example: goldguard drift --feature 001-cart --mode strict
    """
    from goldguard.commands.drift import FeatureChoice, RunOptions, run_drift, run_shard
    from goldguard.core.shards import parse_shard
    from goldguard.golden.stages.extract import Selection

    features, strict = FeatureChoice(feature, all, changed, base), is_strict(mode)
    selection = Selection(tuple(vector), target, real_cmd)
    how = RunOptions(selection, job_count(jobs), keep, *_generation(fuzz, seed))
    if part := parse_shard(shard):
        run_shard(features, how, part, json)
    else:
        run_drift(features, how, strict, json)


@command(**_GENERATION_HELP)
def extract(feature: str, fuzz: str, seed: list[str], jobs: str, json: bool) -> None:
    """Read the criteria and vectors, and generate more, into criteria.json and vectors.jsonl.

    Example: goldguard extract --feature 001-cart
    """
    from goldguard.commands.stages import run_extract

    run_extract(feature, job_count(jobs), json, *_generation(fuzz, seed))


@command()
def sandbox_up(feature: str, json: bool) -> None:
    """Check the fixtures that vectors.jsonl names, into templates under sandbox/.

    Example: goldguard sandbox-up --feature 001-cart
    """
    from goldguard.commands.sandbox import run_sandbox_up

    run_sandbox_up(feature, json)


@command()
def run_golden(feature: str, jobs: str, json: bool) -> None:
    """Run the goldens on vectors.jsonl, into golden.jsonl.

    Example: goldguard run-golden --jobs 4
    """
    from goldguard.commands.stages import run_side

    run_side("golden", feature, job_count(jobs), json)


@command()
def run_real(feature: str, jobs: str, json: bool) -> None:
    """Run the code under test on vectors.jsonl, into real.jsonl.

    Example: goldguard run-real --jobs 4
    """
    from goldguard.commands.stages import run_side

    run_side("real", feature, job_count(jobs), json)


@command()
def compare(feature: str, mode: str, json: bool) -> None:
    """Judge the recorded runs, or all the shards', into drift.json and drift-report.md.

    Example: goldguard compare --mode strict
    """
    from goldguard.commands.drift import run_compare

    run_compare(feature, is_strict(mode), json)


@command()
def shrink(feature: str, mode: str, jobs: str, json: bool) -> None:
    """Confirm and reduce the generated inputs that failed, into counterexamples.jsonl.

    Example: goldguard shrink --feature 001-cart
    """
    from goldguard.commands.drift import run_shrink

    run_shrink(feature, job_count(jobs), is_strict(mode), json)

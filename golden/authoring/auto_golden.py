"""A golden that a model writes from the spec alone, checked on examples that it has not all seen."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.confinement.openings import Openings
from goldguard.core.errors import InputError
from goldguard.core.files import read_text, write_atomic
from goldguard.core.project import Feature, Project
from goldguard.core.terminal import clipped
from goldguard.core.values import spelled
from goldguard.golden.authoring.holdout import Holdout, describe_target, holdout_for, shape
from goldguard.golden.authoring.model import Model, prompt, strict_object
from goldguard.golden.authoring.scenario_holdout import describe_scenarios, scenario_problem, shown_scenarios
from goldguard.golden.comparison.expectations import describe_expected, describe_outcome
from goldguard.golden.model.goldens import golden_path, is_as_the_model_wrote_it, is_vacant, marked
from goldguard.golden.model.records import Outcome, Vector, is_pure
from goldguard.golden.model.targets import Target
from goldguard.golden.results.judge import asked_of_golden, golden_objection
from goldguard.golden.results.result import describe_input
from goldguard.golden.runners.choice import golden_file_runner
from goldguard.golden.runners.function import golden_input

_ANSWER = strict_object(code={"type": "string"})
_FENCED = re.compile(r"\s*```\w*\n(.*?)```\s*", re.DOTALL)
_LONGEST_EXAMPLE = 4000
_NO_EXAMPLE = (
    "No vector of this target has an expected value from the spec, so nothing vouches for the golden."
)
# What an interpreter needs to start. Any other variable may be a secret.
_NEEDED = re.compile(
    r"PATH|HOME|LANG|LC_\w+|TZ|(?:DY)?LD_LIBRARY_PATH|PYTHON(?:HOME|DONTWRITEBYTECODE|IOENCODING)"
    r"|PYENV_(?:ROOT|VERSION)|ASDF_(?:DIR|DATA_DIR|PYTHON_VERSION)"
)
_MOST_LIMITS = 2


@dataclass(frozen=True)
class Candidate:
    """A model's golden, which passed if it has no `problems`. The model saw `shown` of `checked`."""

    source: str
    problems: list[str]
    checked: int
    shown: int


def obstacle(feature: Feature, target: Target, vectors: Sequence[Vector], again: bool) -> str:
    """Why the target gets no golden from a model; empty if it may. `vectors` are its own."""
    path = golden_path(feature, target.name)
    if target.golden_cmd:
        return "it has a golden_cmd"
    if any("steps" in vector for vector in vectors) and not _scenarios(vectors):
        return "each of its scenarios has a fixture, which a golden cannot see"
    if not (_scenarios(vectors) or all(map(is_pure, vectors))):
        return "it has side effects, which a golden would have to perform"
    if is_as_the_model_wrote_it(path):
        return "" if again else "it has a model-written golden, which --again replaces"
    return "" if is_vacant(path) else f"a person wrote or edited {feature.project.relative(path)}"


def ask_for_golden(feature: Feature, target: Target, vectors: Sequence[Vector], model: Model) -> Candidate:
    """Ask the model, and try its golden. Raises ModelFailed."""
    if scenarios := _scenarios(vectors):
        about = "\n".join(describe_scenarios(feature, target, scenarios))
        source = _written(model, prompt("model", spec=read_text(feature.spec), target=about))
        outcomes = _try_golden(feature, target, source, scenarios)
        found = (
            scenario_problem(one, target, outcome) for one, outcome in zip(scenarios, outcomes, strict=False)
        )
        problems = list(dict.fromkeys(map(model.without_key, filter(None, found))))
        return Candidate(source, problems, len(scenarios), len(shown_scenarios(scenarios)))
    holdout = holdout_for(target, vectors, read_text(feature.spec), feature.spec)
    about = "\n".join([*describe_target(target), *_examples(holdout, target)])
    source = _written(model, prompt("golden", spec=holdout.spec, target=about))
    outcomes = _try_golden(feature, target, source, vectors)
    problems = [] if holdout.withheld else [_NO_EXAMPLE]
    problems += dict.fromkeys(map(model.without_key, _problems(target, vectors, outcomes)))
    return Candidate(source, problems, len(vectors), len(holdout.shown))


def _scenarios(vectors: Sequence[Vector]) -> list[Vector]:
    return [vector for vector in vectors if "steps" in vector and "fixture" not in vector]


def _written(model: Model, question: str) -> str:
    code = model.ask(question, _ANSWER)["code"]
    code = re.sub(r"\r\n?", "\n", fenced[1] if (fenced := _FENCED.fullmatch(code)) else code)
    return marked(code, model.endpoint.model)


def write_golden(feature: Feature, target: Target, candidate: Candidate) -> None:
    path = golden_path(feature, target.name)
    if obstacle(feature, target, [], again=True):
        raise InputError("was edited while the model was asked, and stays as it is.", "", path)
    write_atomic(path, candidate.source)


def _examples(holdout: Holdout, target: Target) -> Iterator[str]:
    for vector in holdout.shown:
        expected = describe_expected(asked_of_golden(vector, target))
        yield clipped(f"Example: execute({spelled(golden_input(vector))}) gives {expected}", _LONGEST_EXAMPLE)
    if holdout.withheld and not holdout.shown:
        [only] = holdout.withheld
        yield f"An input has this form: {spelled(shape(golden_input(only)))}"
        yield from [f"An answer has this form: {spelled(shape(only['output']))}"] if "output" in only else []


def _problems(target: Target, vectors: Sequence[Vector], outcomes: Sequence[Outcome]) -> Iterator[str]:
    for vector, outcome in zip(vectors, outcomes, strict=False):
        if (objection := golden_objection(vector, target, outcome)) is None:
            continue
        wrong = objection.reason
        if objection.match == "golden_mismatch":
            expected = describe_expected(asked_of_golden(vector, target))
            wrong = f"expected {clipped(expected, 200)}, got {clipped(describe_outcome(outcome), 200)}"
        place = f"{vector['id']}, on {clipped(describe_input(vector), 200)}: "
        yield wrong if outcome.get("unloaded") else place + wrong


def _try_golden(feature: Feature, target: Target, source: str, vectors: Sequence[Vector]) -> list[Outcome]:
    """Run a golden that nobody has read yet, confined to a folder of its own and without our variables.

    The outcomes stop short once it has hit a limit twice.
    """
    with tempfile.TemporaryDirectory(prefix="goldguard-") as name:
        folder = Path(name).resolve()
        path = folder / "golden" / f"{target.name}.py"
        write_atomic(path, source)
        confinement = replace(
            confinement_of(feature.project), project=Project(folder), top=folder, openings=Openings()
        )
        outcomes: list[Outcome] = []
        with (
            golden_file_runner(feature, target, path, folder) as golden,
            ConfinedSupervisor(confinement, 1) as supervisor,
        ):
            env = {key: text for key, text in golden.env.items() if _NEEDED.fullmatch(key)}
            runner = golden.moved(folder, env)
            while len(outcomes) < len(vectors) and sum("limit" in item for item in outcomes) < _MOST_LIMITS:
                outcomes += runner.answer(vectors[len(outcomes) :], supervisor.run)
        return outcomes

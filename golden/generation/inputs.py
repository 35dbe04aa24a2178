"""A target's generated vectors, with an account of how they came about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.project import Feature
from goldguard.core.spec import read_document
from goldguard.core.terminal import counted
from goldguard.golden.generation.checker import SLOW, InputChecker, Trial
from goldguard.golden.generation.domain import Domain, domain_of
from goldguard.golden.generation.hints import golden_hints
from goldguard.golden.generation.probes import BrokenGolden, open_probe
from goldguard.golden.generation.randomness import RandomSource
from goldguard.golden.generation.search import Search, generated_inputs, near_examples
from goldguard.golden.literals import find_input_types
from goldguard.golden.model.goldens import has_model, is_only_a_model
from goldguard.golden.model.records import Coverage, GenerationSummary, Outcome, Vector, is_pure
from goldguard.golden.model.targets import DEFAULT, Target

_ENOUGH = 10
_MOST_EXAMPLES = 100
_REMEDY = (
    "Describe the inputs with input_type, input_schema, more vectors or a generate(rng) in the golden. "
    "`fuzz: 0` on the target turns generation off."
)


@dataclass(frozen=True)
class TargetInfo:
    """What generation knows of a target: its own vectors, and the spec's `type:` notes."""

    feature: Feature
    target: Target
    vectors: Sequence[Vector]
    annotations: Sequence[str] = ()
    scenarios: Sequence[Vector] = ()  # These are not among `vectors`.

    @property
    def varied_scenarios(self) -> list[Vector]:
        """Those that further ones are made from. A model cannot see a fixture."""
        has_source = self.scenarios and has_model(self.feature, self.target)
        return [scenario for scenario in self.scenarios if has_source and "fixture" not in scenario]

    @property
    def obstacle(self) -> str:
        """Why the target takes no generated inputs, which is no fault of its own."""
        if (self.scenarios and not self.vectors) or is_only_a_model(self.feature, self.target):
            if not has_model(self.feature, self.target):
                return "its golden has no Model"
            return "each of its scenarios has a fixture" if self.scenarios else "it has no scenario to vary"
        if self.target.database or not all(map(is_pure, self.vectors)):
            return "it has side effects"
        if self.vectors and not any("input" in vector for vector in self.vectors):
            return "its vectors have no input to vary"
        return ""

    def examples(self, args: Sequence[str]) -> list[Vector]:
        found = [
            vector for vector in self.vectors if "input" in vector and vector.get("args", []) == list(args)
        ]
        return found[:: len(found) // _MOST_EXAMPLES + 1]

    def command_lines(self) -> list[tuple[str, ...]]:
        """The arguments that the examples came with, which generated inputs get too."""
        given = (tuple(vector.get("args", ())) for vector in self.vectors if "input" in vector)
        return list(dict.fromkeys(given)) or [()]

    @contextmanager
    def explored(
        self, args: Sequence[str], supervisor: ConfinedSupervisor
    ) -> Iterator[tuple[InputChecker, Domain | None]]:
        """The started golden as a checker of inputs with these arguments, and the domain of those inputs."""
        with open_probe(self.feature, self.target, list(args)) as probe:
            hints = golden_hints(self.feature, self.target)
            checker = InputChecker(self.target, probe, hints, self.examples(args), supervisor)
            generates = "generate" in probe.defines
            samples = generated_inputs(checker, RandomSource(0, hints), 20, Counter()) if generates else []
            yield checker, domain_of(checker, self.annotations, samples)


def target_info(feature: Feature, target: Target, vectors: Sequence[Vector]) -> TargetInfo:
    """What the spec, and the feature's literal and authored `vectors`, say of the target."""
    documents = [path for path in (feature.spec, feature.plan) if target.name == DEFAULT and path.is_file()]
    noted = [path for path in documents if b"type:" in path.read_bytes().lower()]
    annotations = [text for path in noted for _, text in find_input_types(read_document(path))]
    own = [vector for vector in vectors if vector["target"] == target.name]
    plain, scenarios = ([one for one in own if ("steps" in one) == has_steps] for has_steps in (False, True))
    return TargetInfo(feature, target, plain, annotations, scenarios)


@dataclass
class Generated:
    """The generated vectors of one target, and what came of the inputs that were tried."""

    vectors: list[Vector] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    discards: Counter[str] = field(default_factory=Counter)
    branches: dict[int, int] = field(default_factory=dict)
    is_cut_short: bool = False
    skipped: str = ""
    shortfall: str = ""
    scenarios: list[Vector] = field(default_factory=list)
    marks: set[int] = field(default_factory=set)  # Those that the scenarios reach.
    operations: dict[str, list[str]] = field(default_factory=dict)

    @property
    def cases(self) -> list[tuple[Vector, Outcome]]:
        """Each vector with the golden's outcome, ready for `judge`."""
        return [(vector, trial.outcome) for vector, trial in zip(self.vectors, self.trials, strict=True)]

    def summary(self) -> GenerationSummary:
        reached = self.marks | {mark for trial in self.trials for mark in trial.marks}
        missed = [line for mark, line in self.branches.items() if mark not in reached]
        total = len(self.branches)
        coverage = Coverage(branches=total, reached=total - len(missed), missed_lines=sorted(set(missed)))
        return {
            "kept": len(self.vectors),
            "discarded": self.discards.total(),
            "discards": dict(self.discards.most_common()),
            "coverage": coverage if total else None,
            "cut_short": self.is_cut_short,
            "skipped": self.skipped,
            "shortfall": self.shortfall,
            "scenarios": len(self.scenarios),
            "steps": sum(len(scenario["steps"]) for scenario in self.scenarios),
            "operations": self.operations,
        }


def generate(info: TargetInfo, count: int, seeds: Sequence[int], supervisor: ConfinedSupervisor) -> Generated:
    """Up to `count` new inputs for each seed. The target must have a golden."""
    made = Generated(skipped=info.obstacle)
    command_lines = [] if made.skipped or not count else info.command_lines()
    try:
        for at, args in enumerate(command_lines):
            share = (count + len(command_lines) - 1 - at) // len(command_lines)
            with info.explored(args, supervisor) as (checker, domain):
                _add_rounds(made, checker, domain, share, seeds)
    except BrokenGolden as broken:
        made.shortfall = f"No inputs could be generated: the golden {broken}."
    return made


def add_scenarios(
    made: Generated, info: TargetInfo, fuzz: int, seeds: Sequence[int], supervisor: ConfinedSupervisor
) -> None:
    """Add the scenarios that the target's model gives."""
    from goldguard.golden.generation.scenarios.source import open_model

    made.skipped = ""
    try:
        with open_model(info.feature, info.target, info.varied_scenarios, supervisor) as model:
            found, made.operations = model.generated(fuzz, seeds), model.operations()
    except BrokenGolden as broken:
        made.shortfall = f"No scenarios could be generated: the golden {broken}."
        return
    made.scenarios, made.marks, made.branches = found.scenarios, found.marks, model.traced.branches
    made.discards += found.discards
    made.is_cut_short |= found.is_cut_short
    if not found.scenarios:
        made.shortfall = (
            "No scenarios could be generated: the golden's Model agrees with no authored scenario, or "
            "it returns None or raises on each of their steps. Call its `execute` with one to see why."
        )


def _add_rounds(
    made: Generated, checker: InputChecker, domain: Domain | None, count: int, seeds: Sequence[int]
) -> None:
    if domain is None:
        made.shortfall = f"The target has a golden, but no vector or type to generate inputs from. {_REMEDY}"
        return
    kept: list[Trial] = []
    seconds_an_input = 0.003 if checker.probe.batch_size > 1 else 0.2
    for seed in dict.fromkeys(seeds):
        checker.budget.allow(checker.base_seconds + count * seconds_an_input)
        search = Search(checker, domain, seed, (trial.spelling for trial in [*checker.examples, *kept]))
        kept += search.run(count)
        made.discards += search.discards
        made.is_cut_short |= checker.budget.is_over
    is_exhausted = False
    if len(kept) < count and SLOW in made.discards and not domain.is_only_generated:
        checker.budget.allow(checker.base_seconds)
        near, is_exhausted = near_examples(checker, domain, kept, count - len(kept))
        kept += near
    made.trials += kept
    made.vectors += map(checker.vector, kept)
    made.branches = checker.probe.branches()
    is_whole_domain = domain.shape.every() is not None and not made.is_cut_short and SLOW not in made.discards
    has_all = (is_whole_domain and (kept or domain.examples)) or (is_exhausted and kept)
    if len(kept) < min(count, _ENOUGH) and not has_all:
        reasons = ", ".join(f"{number:,} {reason}" for reason, number in made.discards.most_common(3))
        made.shortfall = f"The golden took only {counted(len(kept), 'generated input')}"
        made.shortfall += f" (discarded: {reasons}). {_REMEDY}" if reasons else f". {_REMEDY}"

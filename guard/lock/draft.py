"""Drafting a lock from a run of the tests, with the reasons why it cannot be committed yet."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.core.tree import project_files
from goldguard.guard.acceptance.document import Acceptance, TableEntry
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.harness import Harness, is_harness_file
from goldguard.guard.lock import current_state
from goldguard.guard.lock.deciding_settings import deciding_settings
from goldguard.guard.lock.links import Link, table_links
from goldguard.guard.lock.model import Check, Content
from goldguard.guard.oracle import VectorInfo
from goldguard.guard.repository.digests import digests_as_committed
from goldguard.guard.suites import Case, declared_tests, is_test_path, support_files


@dataclass
class Draft:
    """A lock's content before its checks are proved red and its files are hashed."""

    feature: Feature
    content: Content
    files: set[str]
    cases: dict[str, Case]
    already_green: dict[str, str] = field(default_factory=dict)  # By test id, or "vector:" and the vector's.
    unmatched: list[tuple[TableEntry, str]] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    uncommitted_harness: set[str] = field(default_factory=set)  # These are committed too.
    notes: list[str] = field(default_factory=list)

    @property
    def test_files(self) -> list[str]:
        return sorted({check["file"] for check in self.content.tests.values()})

    def sealed(self, *more_files: str) -> Content:
        """The content with the digests of the files and the harness as they are on the disk now."""
        root = self.feature.root
        self.content.files = digests_as_committed(root, self.files | set(more_files))
        self.content.harness = Harness(root).record(self.content.files)
        self.content.sources = current_state.source_digests(self.feature)
        return self.content


@dataclass(frozen=True)
class LockInputs:
    """What a draft is made from. `texts` are the criteria; only the table can claim a test in `not_ours`."""

    texts: dict[str, str]
    acceptance: Acceptance
    vectors: dict[str, VectorInfo]
    cases: Sequence[Case]
    files: Collection[str]
    not_ours: Collection[str] = ()
    is_from_reference: bool = False


def draft_lock(feature: Feature, inputs: LockInputs, previous: Content | None = None) -> Draft:
    """Draft a lock. What only newer locks hold is added by `complete_files`.

    A lock from a `Reference:` line is drafted anew on each check, so a change here changes its digest.
    """
    superseded = previous.superseded if previous else {}
    content = Content(
        reference=previous.reference if previous else "",
        criteria=current_state.criterion_digests(inputs.texts),
        superseded=superseded,
        settings=deciding_settings(feature, inputs.vectors.values()),
    )
    links = table_links(inputs.acceptance, inputs.cases, inputs.vectors)
    files = {*inputs.files, *(case.file for case in inputs.cases if case.id in links.tests)}
    draft = Draft(feature, content, set(), {}, unmatched=links.unmatched)
    _take_tests(draft, inputs, links.tests, files)
    _take_vectors(draft, inputs, links.vectors)
    present = {name for name in files if (feature.root / name).is_file()}
    present |= _adapters(feature, inputs)
    present |= support_files(feature.project, sorted(present), not inputs.is_from_reference)
    draft.files = {name for name in present if not is_harness_file(name)} | current_state.oracle_files(
        feature
    )
    draft.files |= _golden_programs(feature, inputs)
    for row, name in links.unmatched:
        if not (row.criteria and superseded.keys() >= set(row.criteria)):
            problem = f"no test that ran, and no vector, is called '{name}'."
            draft.objections.append(str(InputError(problem, "", feature.acceptance_file, row.line)))
    _check_coverage(draft, inputs)
    return draft


def _adapters(feature: Feature, inputs: LockInputs) -> set[str]:
    """The scripts on the tests' side that hand a vector to the code, and so could answer in its place."""
    own = f"{feature.project.relative(feature.folder)}/"
    names = {name for vector in inputs.vectors.values() for name in vector.programs}
    return {name for name in names if name.startswith(own) or is_test_path(feature.project, name)}


def _golden_programs(feature: Feature, inputs: LockInputs) -> set[str]:
    """The known-good programs in the project, wherever they lie."""
    vectors = inputs.vectors.values()
    names = {name for vector in vectors for name in vector.golden_programs if name not in vector.programs}
    return names and names.intersection(project_files(feature.root))


def _take_tests(draft: Draft, inputs: LockInputs, links: dict[str, Link], files: set[str]) -> None:
    mentions, superseded = Mentions(inputs.texts), draft.content.superseded
    for case in sorted(inputs.cases, key=lambda case: case.id):
        if case.file not in files or (case.id in inputs.not_ours and case.id not in links):
            continue
        link = links.get(case.id) or Link()
        named = list(dict.fromkeys([*link.criteria, *mentions.in_name(f"{case.name} {case.title}")]))
        if named and superseded.keys() >= set(named):
            superseded[named[0]]["tests"] = sorted({*superseded[named[0]]["tests"], case.id})
            continue
        criteria = [name for name in named if name not in superseded]
        draft.content.tests[case.id] = Check(file=case.file, criteria=criteria, red=False, proof="")
        draft.cases[case.id] = case
        if link.already_green:
            draft.already_green[case.id] = link.already_green


def _take_vectors(draft: Draft, inputs: LockInputs, links: dict[str, Link]) -> None:
    for name, vector in inputs.vectors.items():
        link = links.get(name) or Link()
        named = dict.fromkeys(vector.covers + link.criteria)
        criteria = [item for item in named if item not in draft.content.superseded]
        draft.content.vectors[name] = Check(criteria=criteria, red=False, proof="", literal=vector.is_literal)
        if vector.covers and not criteria:
            dismiss = f"add `{name}: {{dismiss: superseded}}` under `literals:` in"
            how = dismiss if vector.is_literal else "delete it from"
            draft.objections.append(f"The vector {name} checks only what is superseded: {how} vectors.yaml.")
        if link.already_green:
            draft.already_green[f"vector:{name}"] = link.already_green


def _check_coverage(draft: Draft, inputs: LockInputs) -> None:
    content = draft.content
    checks = [*content.tests.values(), *content.vectors.values()]
    covered = {name for check in checks for name in check["criteria"]}
    content.waived = {name: why for name, why in inputs.acceptance.waivers.items() if name not in covered}
    settled = covered | content.waived.keys() | content.superseded.keys()
    if gaps := [name for name in inputs.texts if name not in settled]:
        draft.objections.append(
            f"Nothing checks {', '.join(gaps)}. Link a test in acceptance-tests.md, "
            'add a vector that covers it, or give the reason under "Not covered".'
        )


def disabled_tests(draft: Draft, left_alone: Collection[str] = ()) -> list[str]:
    """Objections to skip, todo and only. `left_alone` are the ids of tests that are none of this lock's."""
    skipped = [case for case in draft.cases.values() if case.outcome == "skipped"]
    objections = [f"{case.id} is disabled ({case.message or 'skipped'})." for case in skipped]
    spared = {bare_name(name) for name in [*left_alone, *(case.id for case in skipped)]}
    for file in draft.test_files:
        objections += [
            f"{file}:{declared.line}: {declared.name} is disabled ({declared.disabled})."
            for declared in declared_tests(draft.feature.root, file)
            if declared.disabled and bare_name(declared.name) not in spared
        ]
    return objections


def bare_name(test: str) -> str:
    """A test's own name, as its source spells it: without file, class, suite or parameters."""
    return re.split(r"::| > ", test.partition("[")[0])[-1].partition("/")[0]

"""From a run of the tests to what a lock should hold, and the reasons why it cannot be locked yet."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.core.tree import project_files
from goldguard.guard.acceptance.document import Acceptance, Row
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.harness import Harness, is_harness_file
from goldguard.guard.lock.digests import digests_as_committed
from goldguard.guard.lock.links import Link, table_links
from goldguard.guard.lock.model import Check, Content
from goldguard.guard.lock.survey import criterion_digests, deciding_settings, oracle_files, source_digests
from goldguard.guard.oracle import VectorInfo
from goldguard.guard.suites import Case, declared_tests, is_test_path, support_files


@dataclass
class Draft:
    """A lock's content before its checks are proved red and its files are hashed."""

    feature: Feature
    content: Content
    files: set[str]
    cases: dict[str, Case]
    excuses: dict[str, str] = field(default_factory=dict)  # By test id, or "vector:" and the vector's.
    unmatched: list[tuple[Row, str]] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    beside: set[str] = field(default_factory=set)  # The harness's uncommitted files, to commit too.
    notes: list[str] = field(default_factory=list)

    @property
    def test_files(self) -> list[str]:
        return sorted({check["file"] for check in self.content.tests.values()})

    def sealed(self, *more_files: str) -> Content:
        """The content with the digests of the files and the harness as they are on the disk now."""
        root = self.feature.root
        self.content.files = digests_as_committed(root, self.files | set(more_files))
        self.content.harness = Harness(root).record(list(self.content.files))
        self.content.sources = source_digests(self.feature)
        return self.content


@dataclass(frozen=True)
class Material:
    """`texts` are the criteria. `not_ours` are tests that only the table can claim for this feature."""

    texts: dict[str, str]
    acceptance: Acceptance
    vectors: dict[str, VectorInfo]
    cases: Sequence[Case]
    files: Collection[str]
    not_ours: Collection[str] = ()


def gather(feature: Feature, material: Material, previous: Content | None = None) -> Draft:
    """A lock from a `Reference:` line is made by this on each check, so a change here changes its digest.

    What only newer locks hold is added by `complete_files`.
    """
    superseded = previous.superseded if previous else {}
    content = Content(
        reference=previous.reference if previous else "",
        criteria=criterion_digests(material.texts),
        superseded=superseded,
        settings=deciding_settings(feature, material.vectors.values()),
    )
    links = table_links(material.acceptance, material.cases, material.vectors)
    files = {*material.files, *(case.file for case in material.cases if case.id in links.tests)}
    draft = Draft(feature, content, set(), {}, unmatched=links.unmatched)
    _take_tests(draft, material, links.tests, files)
    _take_vectors(draft, material, links.vectors)
    present = {name for name in files if (feature.root / name).is_file()}
    present |= _adapters(feature, material)
    present |= support_files(feature.project, sorted(present))
    draft.files = {name for name in present if not is_harness_file(name)} | oracle_files(feature)
    draft.files |= _golden_programs(feature, material)
    draft.objections += [
        str(
            InputError(
                f"no test that ran, and no vector, is called '{name}'.", "", feature.acceptance_file, row.line
            )
        )
        for row, name in links.unmatched
        if not (row.criteria and superseded.keys() >= set(row.criteria))
    ]
    _check_coverage(draft, material)
    return draft


def _adapters(feature: Feature, material: Material) -> set[str]:
    """A script on the tests' side that hands a vector to the code could also answer in its place."""
    own = f"{feature.project.relative(feature.folder)}/"
    names = {name for vector in material.vectors.values() for name in vector.programs}
    return {name for name in names if name.startswith(own) or is_test_path(feature.project, name)}


def _golden_programs(feature: Feature, material: Material) -> set[str]:
    """A known-good program is the oracle, wherever it lies."""
    names = {
        name
        for vector in material.vectors.values()
        for name in {*vector.golden_programs} - {*vector.programs}
    }
    return names and names.intersection(project_files(feature.root))


def _take_tests(draft: Draft, material: Material, links: dict[str, Link], files: set[str]) -> None:
    mentions, superseded = Mentions(material.texts), draft.content.superseded
    for case in sorted(material.cases, key=lambda case: case.id):
        if case.file not in files or (case.id in material.not_ours and case.id not in links):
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
            draft.excuses[case.id] = link.already_green


def _take_vectors(draft: Draft, material: Material, links: dict[str, Link]) -> None:
    for name, vector in material.vectors.items():
        link = links.get(name) or Link()
        criteria = [
            item
            for item in dict.fromkeys(vector.covers + link.criteria)
            if item not in draft.content.superseded
        ]
        draft.content.vectors[name] = Check(criteria=criteria, red=False, proof="", literal=vector.is_literal)
        if vector.covers and not criteria:
            how = (
                f"add `{name}: {{dismiss: superseded}}` under `literals:` in"
                if vector.is_literal
                else "delete it from"
            )
            draft.objections.append(f"The vector {name} checks only what is superseded: {how} vectors.yaml.")
        if link.already_green:
            draft.excuses[f"vector:{name}"] = link.already_green


def _check_coverage(draft: Draft, material: Material) -> None:
    content = draft.content
    covered = {
        name for check in [*content.tests.values(), *content.vectors.values()] for name in check["criteria"]
    }
    content.waived = {
        name: reason for name, reason in material.acceptance.waivers.items() if name not in covered
    }
    settled = covered | content.waived.keys() | content.superseded.keys()
    if gaps := [name for name in material.texts if name not in settled]:
        draft.objections.append(
            f"Nothing checks {', '.join(gaps)}. Link a test in acceptance-tests.md, "
            "add a vector that covers it, "
            'or give the reason under "Not covered".'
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

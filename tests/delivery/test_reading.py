"""Stories, struck criteria, deferrals and tasks, as people write them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.core.spec import Criterion, find_criteria, parse_document, stories_of
from goldguard.core.task_list import tasks_in
from goldguard.guard.acceptance.document import acceptance_for
from goldguard.guard.lock.current_state import criterion_digests
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.moves import followed
from tests.delivery.library import LOANS


def criteria_of(text):
    return find_criteria(parse_document(text, Path("spec.md")))


@pytest.mark.parametrize(
    ("item", "is_struck"),
    [
        ("~~**FR-001**: It MUST a.~~", True),
        ("**FR-001**: ~~It MUST a.~~ (see the minutes)", True),
        ("**~~FR-001~~**: It MUST a.", True),
        ("~~**FR-001**~~: ~~It MUST a.~~ Superseded by FR-002.", True),
        ("**FR-001**: <del>It MUST a.</del>", True),
        ("**FR-001**: It MUST ~~a~~ b.", False),
        ("**FR-001**: ~~It answers in 2 s.~~ It answers in 1 s.", False),
        ("**FR-001**: ~~It MUST a.~~ Deleted files MUST stay.", False),
        ("**FR-001**: Removed items are listed.", False),
    ],
)
def test_a_criterion_is_struck_only_if_nothing_of_it_is_left(item, is_struck):
    assert [one.struck for one in criteria_of(f"## Requirements\n\n- {item}\n")] == [is_struck]


def test_requirements_belong_to_a_story_only_if_each_story_has_its_own():
    story = "### User Story {0}\n\n1. **Given** a, **When** b, **Then** c.\n\n"
    rules = "#### Requirements\n\n- **FR-00{0}**: It MUST.\n\n"
    own = "".join((story + rules).format(number) for number in (1, 2))
    assert stories_of(criteria_of(own)) == {"US1": ["US1/AC1", "FR-001"], "US2": ["US2/AC1", "FR-002"]}
    trailing = story.format(1) + (story + rules).format(2)
    assert stories_of(criteria_of(trailing)) == {"US1": ["US1/AC1"], "US2": ["US2/AC1"]}


@pytest.mark.parametrize(
    "text",
    [
        "## Later\n- US2, FR-002: soon",
        "\ufeff## later\r\n\r\n* us2 and fr-002 — soon\r\n",
        "**Deferred**:\n\n- **User Story 2**: soon\n- `FR-002`: soon\n- ~~US1: soon~~",
        "## Plus tard\n\n| Critère | Raison |\n|---|---|\n| US2 | soon |\n| FR-002 | soon |",
    ],
)
def test_later_as_people_type_it(text, tmp_path):
    (path := tmp_path / "table.md").write_bytes(text.encode())
    acceptance = acceptance_for(path, criteria_of(LOANS))
    assert (acceptance.deferrals, acceptance.mistakes) == ({"US2/AC1": "soon", "FR-002": "soon"}, [])


def test_a_task_has_the_stories_of_its_labels_or_else_of_its_heading():
    text = (
        "## Phase 3: User Story 2 - Tips\n### Tests\n- [x] T001 [P] a\n- [ ] T002 [us1, US03] b of US2\n"
        "## Polish\n- [ ] T003 c for US1\n"
    )
    assert [sorted(task.stories) for task in tasks_in(text)] == [["US2"], ["US1", "US3"], []]


WORDINGS = st.lists(st.sampled_from("abcdef"), unique=True)


@given(WORDINGS, WORDINGS)
def test_evidence_never_passes_to_a_criterion_that_was_there_before_or_stands_beside_its_own(then, now):
    today = [Criterion(f"EDGE-{at}", "edge", at, at, text) for at, text in enumerate(now, 1)]
    locked = {f"EDGE-{at}": text for at, text in enumerate(then, 1)}
    tests = {text: {"criteria": [name], "red": True, "proof": ""} for name, text in locked.items()}
    content = followed(Content(criteria=criterion_digests(locked), tests=tests), today)
    wording = {criterion.id: criterion.text for criterion in today}
    for text, check in content.tests.items():
        [name] = check["criteria"]
        assert wording.get(name) == text if text in now else wording.get(name) not in then
    assert len(content.criteria) == len(then)

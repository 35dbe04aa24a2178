"""Delivering one story and deferring the rest."""

import re
from xml.etree import ElementTree

import pytest

from tests.delivery.library import (
    DOC,
    DUE,
    DUE_CODE,
    DUE_TESTS,
    FINE_CODE,
    FINE_TESTS,
    FINES,
    FOLDER,
    SPEC,
    TASKS,
)
from tests.support.cart import verdicts

FIRST = {"US1/AC1": "OK", "US2/AC1": "DEFERRED", "EDGE-1": "OK", "FR-001": "OK", "FR-002": "DEFERRED"}
HEADLINE = "PASS for US1; 2 criteria deferred"


def test_every_report_says_what_the_pass_is_for(delivered):
    assert "## Later\n\n- US2, FR-002: not delivered yet." in delivered.read(DOC)
    printed = delivered.call("verify --no-mutation", 0).out
    assert f"{HEADLINE}  001-loans: 3 OK, 2 DEFERRED" in printed
    assert re.search(r"US1 +\[#{10}\] 1 OK\nUS2 +\[\.{10}\] 1 DEFERRED", printed)
    assert HEADLINE in delivered.read(f"{FOLDER}/verification.md")
    comment = delivered.goldguard("report --markdown - --html page.html --junit page.xml", status=0).out
    assert HEADLINE in comment
    assert "| US2 | 1 DEFERRED |" in comment
    assert all(text in delivered.read("page.html") for text in (HEADLINE, 'aria-label="Stories"'))
    skipped = ElementTree.fromstring(delivered.read("page.xml")).iter("skipped")
    assert sum(item.get("message") == "DEFERRED" for item in skipped) == 2
    assert "verified for US1; 2 criteria deferred  next: /speckit-tests US2" in delivered.call("status").out


def test_the_reviewer_judges_only_what_is_delivered(delivered):
    delivered.verify()
    packet = delivered.read(delivered.call("review --json", 0).json["packet"])
    assert "- US2/AC1: Given a late book" in packet.partition("## Deferred")[2]
    judged = [
        {
            "id": name,
            "verdict": "OK" if now == "OK" else "MISSING",
            "evidence": ["due.py:1"],
            "reason": "read",
        }
        for name, now in FIRST.items()
        if name != "FR-002"
    ]
    answer = {"packet": re.search(r'"packet": "(\w+)"', packet)[1], "criteria": judged, "amendments": []}
    delivered.write({".specify/goldguard/answer.json": answer})
    delivered.call("review --answer .specify/goldguard/answer.json", 0)
    result = delivered.verify()
    assert (result["checks"]["review"], verdicts(result), result["complete"]) == ("PASS", FIRST, False)


def test_a_deferral_fails_when_the_feature_or_the_story_is_said_to_be_done(delivered):
    assert delivered.verify("--complete")["problems"]["delivery"] == ["--complete allows no deferral."]
    delivered.edit(TASKS, "[ ]", "[x]")
    assert "All tasks of US2 are ticked" in delivered.call("verify --no-mutation", 1).out
    assert "Have the checks of US2 written and locked" in delivered.read(TASKS)


def test_the_next_story_needs_nobody(delivered):
    work = delivered.call("work-list --story 2", 0).out
    assert all(
        text in work for text in ("US2: evidence for 0 of 1, 1 deferred", "--story US2", "Only add to it")
    )
    before = delivered.write({FINES: FINE_TESTS}).snapshot()
    assert "ready to lock: 5 tests" in delivered.lock("--check").out
    assert delivered.snapshot() == before
    delivered.lock()
    assert (delivered.waits_for(), delivered.shell("git status --porcelain")) == ("nobody", "")
    assert "not delivered yet" not in delivered.read(DOC)
    assert delivered.verdicts() == FIRST | {"US2/AC1": "MISSING", "FR-002": "MISSING"}
    result = delivered.write({"fines.py": FINE_CODE}).verify("--complete")
    assert (result["verdict"], result["complete"]) == ("PASS", True)
    assert "has no new check" in delivered.lock(status=1).err


@pytest.mark.parametrize(
    ("files", "options", "objection"),
    [
        ({FINES: "def test_us2ac1():\n    pass\n"}, "", "passes before the code of US2 exists"),
        ({FINES: FINE_TESTS, DUE: DUE_TESTS.replace("== 24", "> 0")}, "", "`lock` only adds"),
        ({FINES: FINE_TESTS.replace("us2ac1_", "")}, "--story US2", "Nothing checks US2/AC1"),
        ({FINES: FINE_TESTS.replace("import fine", "import nope")}, "", "commit a skeleton"),
    ],
)
def test_a_further_lock_refuses(delivered, files, options, objection):
    before = delivered.write(files).snapshot()
    assert objection in delivered.lock(options, status=1).err
    assert delivered.snapshot() == before


def test_a_story_that_was_built_first_is_proved_by_knock_out(delivered):
    delivered.add({"fines.py": FINE_CODE, FINES: FINE_TESTS})
    assert "test_us2ac1_each_day: passes today, and is red by knock-out" in delivered.lock().out
    assert delivered.verify("--complete")["verdict"] == "PASS"


@pytest.mark.parametrize(
    ("old", "new", "who"),
    [
        ("US2, FR-002: not", "US2, FR-002, FR-001: not", "person"),
        ("## Later", "## Not covered", "person"),
        (
            "- US2, FR-002: not delivered yet.",
            "- FR-002\n\n## Tests\n\n| Criterion | Test |\n|-|-|\n| US2/AC1 | test_edge1_day_zero |",
            "reviewer",
        ),
    ],
)
def test_a_deferral_is_neither_made_nor_ended_by_an_edit_alone(delivered, old, new, who):
    delivered.edit(DOC, old, new).amend()
    assert (delivered.waits_for(), delivered.verify()["verdict"]) == (who, "FAIL")


def test_checks_that_are_written_ahead_wait_for_their_story(library):
    vectors = {
        "targets": {"fine": {"call": "fines:fine"}},
        "vectors": [{"id": "v", "covers": ["US2/AC1"], "input": 1, "output": 20}],
    }
    ahead = "\n\ndef test_us2ac1_fr002():\n    from fines import fine\n\n    assert fine(90) == 500\n"
    library.write({DUE: DUE_TESTS + ahead, f"{FOLDER}/vectors.yaml": vectors})
    assert "Not locked until their criteria are: 2 checks" in library.lock("--story us1").out
    result = library.add({"due.py": DUE_CODE}).verify()
    assert (result["verdict"], verdicts(result)) == ("PASS", FIRST)
    library.edit(DUE, "due(3) ==", "due( 3 ) ==").amend()
    assert list(library.stored()["deferred"]) == ["US2/AC1", "FR-002"]
    library.lock("--story US2")
    assert (library.waits_for(), list(library.stored()["vectors"])) == ("nobody", ["v"])
    assert library.write({"fines.py": FINE_CODE}).verify("--complete")["verdict"] == "PASS"


def test_a_deferred_story_may_be_reworded_and_grow_but_not_vanish(delivered):
    scenario = "1. **Given** a late book, **When** I return it, **Then** I pay for each day.\n"
    longer = (
        scenario.replace("each", "every") + "2. **Given** a lost book, **When** I say so, **Then** I pay.\n"
    )
    result = delivered.edit(SPEC, scenario, longer).verify()
    assert (result["verdict"], verdicts(result)["US2/AC2"]) == ("PASS", "DEFERRED")
    assert "US2/AC1 was removed" in delivered.edit(SPEC, longer, "").lock_changes()
    assert (
        "US2/AC1 was struck through"
        in delivered.edit(SPEC, "P2)\n\n", f"P2)\n\n1. ~~{scenario[3:-1]}~~\n").lock_changes()
    )


def test_a_lock_that_waives_most_of_the_spec_waits(library):
    waivers = "## Not covered\n\n- User Story 2, FR-002: by hand.\n- FR-001: by hand.\n"
    library.write({DOC: waivers, DUE: DUE_TESTS.replace("fr001_", "")})
    assert "it waives 3 of its 4 scenarios and requirements" in library.lock().out
    assert library.add({"due.py": DUE_CODE}).verify()["checks"]["lock"] == "FAIL"
    assert "US2/AC1 is waived: by hand." in library.approve().out
    assert library.verify()["verdict"] == "PASS"


def test_a_struck_criterion_needs_no_check(library):
    library.edit(SPEC, "User Story 2 - Fines (Priority: P2)", "~~User Story 2 - Fines (Priority: P2)~~")
    library.edit(SPEC, "A fine MUST be at most 500 cents.", "~~Input: `90` -> Output: `500`~~ (dropped)")
    library.commit()
    library.lock()
    result = library.add({"due.py": DUE_CODE}).verify("--complete")
    assert (result["verdict"], verdicts(result)["US2/AC1"], verdicts(result)["FR-002"]) == (
        "PASS",
        "WAIVED",
        "WAIVED",
    )
    assert (
        "US2/AC1"
        in library.edit(SPEC, "~~User Story 2 - Fines (Priority: P2)~~", "User Story 2").lock_changes()
    )


@pytest.mark.parametrize(
    ("later", "options", "message"),
    [
        ("", "--story US9", "no story 'US9'"),
        ("- US9: soon", "", "acceptance-tests.md:3"),
        ("- US2/AC9: soon", "", "no criterion 'US2/AC9'"),
        ("- US2, FR-099: soon", "", "no criterion 'FR-099'"),
    ],
)
def test_an_unknown_story_is_named(library, later, options, message):
    assert message in library.write({DOC: f"## Later\n\n{later}\n"}).lock(options, status=2).err


def test_a_check_that_passes_before_its_story_is_begun_is_refused(delivered):
    delivered.write({FINES: "from due import due\n\n\ndef test_us2ac1_fr002():\n    assert due(1) != 60\n"})
    assert "passes before the code of US2 exists" in delivered.lock("--story US2", status=1).err
    delivered.write({FINES: FINE_TESTS}).add({"fines.py": FINE_CODE})
    printed = delivered.lock("--story US2").out
    assert ("passes today, and is red by knock-out" in printed, "Write the code" in printed) == (True, False)
    assert "test_fr002_capped (proved by knock-out)" in delivered.call("verify --no-mutation", 0).out


def test_striking_a_criterion_frees_its_test_in_one_amendment(delivered):
    delivered.edit(SPEC, "A day before zero MUST be refused.", "~~A day before zero MUST be refused.~~")
    assert "FR-001 was struck through" in delivered.amend().out
    delivered.approve()
    result = delivered.add({"due.py": "def due(day):\n    return day + 21\n"}).verify()
    assert (result["verdict"], verdicts(result)) == ("PASS", FIRST | {"FR-001": "WAIVED"})


def test_status_names_the_next_story_after_an_incomplete_verdict(delivered):
    delivered.call("verify --no-mutation --complete", 1)
    assert "incomplete          next: /speckit-tests US2" in delivered.call("status").out


def test_code_that_does_not_load_gives_one_task(delivered):
    delivered.write({"due.py": "def ("}).call("verify --no-mutation", 1)
    assert [delivered.read(TASKS).count(start) for start in ("Get the checks to run", "Meet ")] == [1, 0]

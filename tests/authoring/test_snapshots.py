import pytest

from goldguard.commands.approve import run_approve
from goldguard.core.errors import CheckFailed
from tests.authoring.support import GOLDEN, SUGGESTIONS, VECTORS, at_terminal, entries
from tests.support.in_process import call
from tests.support.oracle import ARTIFACTS, demo, drift_of, golden, only_result, program, statuses

BARE = "vectors:\n  - id: three   # mine\n    covers: [FR-001]\n    input: [1, 2]\n"


@pytest.fixture
def gated(project, monkeypatch):
    monkeypatch.chdir(project.root)
    return demo(project, "It adds the numbers.", vectors=BARE, snapshot_mode="gated")


def approve_all():
    run_approve("", only_amendments=False, all_snapshots=True)


def test_an_output_waits_as_a_suggestion_and_drift_writes_nothing_into_the_feature(gated):
    drift = drift_of(gated)
    assert (drift["verdict"], drift["counts"]) == ("FAIL", {"SNAPSHOT_PENDING": 1})
    assert "input   [1, 2]\noutput  3" in gated.read(SUGGESTIONS)
    assert gated.read(VECTORS) == BARE


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({VECTORS: BARE + "settings: {snapshot_mode: 'off'}\n"}, "UNCHECKED"),
        ({VECTORS: BARE + "    side_effects: [filesystem]\n"}, "UNCHECKED"),
        ({VECTORS: BARE + "    output: 4\n"}, "FAIL"),
        ({GOLDEN: golden("4")}, "FAIL"),
        ({"real.py": "raise SystemExit(3)"}, "ERROR"),
        ({"real.py": program("os.urandom(8).hex()")}, "UNCHECKED"),
        ({"real.py": program("'x' * 200_000")}, "UNCHECKED"),
    ],
)
def test_only_a_steady_answer_of_a_pure_vector_without_an_oracle_is_offered(gated, change, status):
    drift_of(gated)
    assert statuses(gated.write(change)) == [status]
    assert not (gated.root / SUGGESTIONS).exists()


def test_enter_writes_nothing_and_yes_writes_a_marked_value(gated):
    drift_of(gated)
    screen = at_terminal(gated, "approve", ("[y/N]", "")).out
    for shown in ("FR-001  It adds the numbers.", "[1, 2]", "output       3", "not necessarily"):
        assert shown in screen
    assert gated.read(VECTORS) == BARE
    assert at_terminal(gated, "approve", ("[y/N]", "y")).status == 0
    assert gated.read(VECTORS) == BARE + "    output: 3\n    snapshot: true\n"
    assert not (gated.root / SUGGESTIONS).exists()


@pytest.mark.parametrize("env", [{}, {"TESTS_UNLOCKED": "1"}])
def test_a_piped_yes_accepts_neither_a_snapshot_nor_a_draft(gated, env):
    saved = BARE + "  - {id: guess, draft: true, input: [], output: 0}\n"
    drift_of(gated.write({VECTORS: saved}))
    ran = gated.goldguard("approve", stdin="y\ny\n", **env)
    assert ran.status != 0
    assert "--auto-approve-snapshot" in ran.err
    assert gated.read(VECTORS) == saved


def test_the_operators_option_takes_snapshots_alone_and_every_report_marks_them(gated):
    drift_of(gated.write({VECTORS: BARE + "  - {id: guess, draft: true, input: [], output: 0}\n"}))
    call(gated, "approve --auto-approve-snapshot", status=0)
    assert [entry.get("draft") for entry in entries(gated)] == [None, True]
    drift = drift_of(gated, fuzz=50)
    assert [(result["status"], result["snapshot"]) for result in drift["vectors"]] == [("PASS", True)]
    for report in ("drift-report.md", "test-vectors.md"):
        assert "(snapshot)" in gated.read(f"{ARTIFACTS}/{report}")
    assert only_result(gated.write({"real.py": program("4")}))["status"] == "FAIL"
    assert "(snapshot)" in gated.read(f"{ARTIFACTS}/drift-report.md")


@pytest.mark.parametrize(
    "change",
    [
        {"real.py": program("sum(x) + 0")},
        {VECTORS: BARE.replace("[1, 2]", "[2, 1]")},
        {".specify/goldguard.yml": {"real_cmd": "python -B real.py", "snapshot_mode": "gated"}},
        {".specify/unhashed": "4"},
    ],
)
def test_a_stale_suggestion_is_not_approved(gated, change, capsys):
    gated.write({"real.py": program("int(open('.specify/unhashed').read())"), ".specify/unhashed": "3"})
    assert statuses(gated) == ["SNAPSHOT_PENDING"]
    saved = gated.write(change).read(VECTORS)
    with pytest.raises(CheckFailed):
        approve_all()
    assert "goldguard drift" in capsys.readouterr().err
    assert gated.read(VECTORS) == saved


def test_the_output_of_another_program_is_not_offered(gated):
    call(gated.write({"other.py": program("9")}), "drift --real-cmd 'python other.py'", status=0)
    with pytest.raises(CheckFailed):
        approve_all()
    assert gated.read(VECTORS) == BARE


def test_an_edit_during_the_question_is_kept(gated):
    def edit_and_agree():
        gated.write({VECTORS: BARE + "# later\n"})
        return "y"

    drift_of(gated)
    assert at_terminal(gated, "approve", ("[y/N]", edit_and_agree)).status == 2
    assert gated.read(VECTORS) == BARE + "# later\n"


@pytest.mark.parametrize(
    "value", [{"$any": "string"}, [{"$regex": "a", "b": 1}], {"$contain": "a"}, "007", None, "a\n\x1b[2J"]
)
def test_a_value_stays_data(gated, value):
    drift_of(gated.write({"real.py": program(repr(value)), VECTORS: "vectors: [{input: 1}]"}))
    name = only_result(gated)["id"]
    approve_all()
    assert (only_result(gated)["status"], only_result(gated)["id"]) == ("PASS", name)
    assert statuses(gated.write({"real.py": program("'a'")})) == ["FAIL"]

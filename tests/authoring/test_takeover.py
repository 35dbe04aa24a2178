import pytest

from goldguard.core.project import Project
from goldguard.setup import takeover
from goldguard.setup.run import Run
from goldguard.setup.written import WrittenFiles
from tests.authoring.support import GOLDEN, VECTORS, entries
from tests.support.in_process import call
from tests.support.oracle import drift_of, golden, program, spec
from tests.support.scratch import FEATURE

OLD = ".specify/golden-demo"
SETTINGS = ".specify/goldguard.yml"
CONFIG = {"real_cmd": "python real.py", "input_method": "stdin", "snapshot_mode": "gated"}
UNFILLED = 'def execute(input_data):\n    """Expected Output: 6"""\n    # TODO: fill in\n    pass\n'
SNAPSHOT = "# Snapshot captured from the program.\ndef execute(input_data):\n    return 9\n"
RULE = "It returns the sum of the numbers."


def vector(number, given, expected, **more):
    fields = {
        "Source": "spec.md (regex parse)",
        "Criteria": RULE,
        "Input": given,
        "Expected Output": expected,
    }
    fields |= {"Status": "pending-execution"} | {
        label.replace("_", " "): text for label, text in more.items()
    }
    return f"### Vector {number}\n" + "".join(f"- {label}: {text}\n" for label, text in fields.items()) + "\n"


def old_project(project, vectors, goldens=(), files=None):
    tree = {f"{FEATURE}/spec.md": spec(RULE), "real.py": program("sum(x)"), f"{OLD}/config.json": CONFIG}
    tree[f"{OLD}/test-vectors.md"] = "# Test Vectors\n\n" + "".join(vectors)
    tree |= {f"{OLD}/golden/vector_{number}_golden.py": text for number, text in enumerate(goldens, 1)}
    return project.write(tree | (files or {}))


def take_over(project):
    run = Run(Project(project.root), [], WrittenFiles(project.root))
    takeover.install(run)
    return "\n".join(run.to_do)


def results(project, fuzz=0):
    return {result["id"]: result["status"] for result in drift_of(project, fuzz=fuzz)["vectors"]}


def originals(project):
    return {path: path.read_bytes() for path in (project.root / OLD).rglob("*") if path.is_file()}


def test_drift_points_to_init_which_converts_once_and_leaves_the_originals(project):
    vectors = [
        vector(1, "[1, 2]", "3"),
        vector(2, "type:list[int]", "sum"),
        vector("2.1", "[]", "x", Source="fuzzer"),
    ]
    before = originals(old_project(project, vectors, [golden("sum(x)"), "# same\n" + golden("sum(x)")]))
    assert "goldguard init" in call(project, "drift", status=2).err
    assert "fuzzer's vectors" in call(project, "init", status=0).out
    assert Project(project.root).settings.stated == CONFIG
    assert (project.read(GOLDEN), entries(project)[0]["covers"]) == (golden("sum(x)"), ["FR-001"])
    ran = call(project, "drift --json --fuzz 3 --mode strict", status=0)
    assert (len(ran.json["vectors"]), ran.err) == (4, "")
    project.write({VECTORS: "# mine now\n"})
    assert (take_over(project), project.read(VECTORS), originals(project)) == ("", "# mine now\n", before)


def test_a_golden_of_one_vector_judges_no_other(project):
    vectors = [
        vector(1, "[]", "0"),
        vector(2, "(1, 2)", "3"),
        vector(3, "[4]", "4"),
        vector(4, "[4, 5]", "not specified"),
    ]
    take_over(old_project(project, vectors, [golden("len(x)"), UNFILLED, golden("4"), SNAPSHOT]))
    assert results(project, None) == {f"vector_{number}": "PASS" for number in range(1, 5)}
    assert [path.name for path in (project.root / FEATURE / "golden").iterdir()] == ["vector_1.py"]
    assert [entry.get("snapshot") for entry in entries(project)] == [None, None, None, True]
    assert set(results(project.write({"real.py": program("-1")})).values()) == {"FAIL"}


def test_a_snapshot_does_not_overrule_the_expected_value(project):
    assert "another value" in take_over(old_project(project, [vector(1, "[]", "0")], [SNAPSHOT]))
    assert entries(project)[0]["output"] == 0


def test_a_vector_with_side_effects_runs_only_in_its_sandbox(project):
    example = "Given `[1]`, returns `1`"
    files = {
        f"{FEATURE}/spec.md": spec(example),
        "real.py": program("1", "open(os.environ['GOLDEN_DEMO_FS_ROOT'] + '/out.txt', 'w').write('1')"),
        f"{OLD}/fixtures/vector_1/fs_expected/out.txt": "1",
        f"{OLD}/fixtures/vector_9/schema.sql": "",
    }
    effects = vector(1, "[1]", "1", Criteria=example, Is_Pure="False", Side_Effects="filesystem")
    left = take_over(old_project(project, [effects], [golden("sum(x)")], files))
    assert results(project) == {"vector_1": "PASS"}
    assert "vector_1_golden.py" in left
    assert "fixtures/vector_9" in left


@pytest.mark.parametrize(
    ("old", "files", "reason"),
    [
        (vector(1, "[1]", "1", Source="spec.md (llm parse)"), {}, "a model proposed it"),
        (vector(1, "of", "the"), {}, "not a literal"),
        (vector(1, "not specified", "1", Status="skipped-no-example"), {}, "no input"),
        (vector(1, "[1]", "1", Is_Pure="False"), {}, "not pure"),
        (vector(1, "type:list[int]", "x"), {}, "needs a golden"),
        (
            vector(1, "[1]", "1", Side_Effects="db"),
            {
                f"{OLD}/fixtures/vector_1/db_expected.json": {
                    "example": [{"id": 1, "value": "expected_value"}]
                }
            },
            "still Golden Demo's example",
        ),
        ("", {f"{OLD}/golden/vector_7_golden.py": golden("x")}, "vector_7_golden.py"),
        ("", {f"{OLD}/config.json": {"snapshot_mode": "auto"}}, "snapshot_mode"),
    ],
)
def test_what_is_doubtful_does_not_run_and_is_listed(project, old, files, reason):
    assert reason in take_over(old_project(project, [old], [UNFILLED], files))
    assert results(project) == {}
    assert "Not carried over" in project.read(f"{FEATURE}/golden-demo.md")


def test_a_models_golden_stays_marked(project):
    take_over(
        old_project(project, [vector(1, "[1]", "1")], ["# By /speckit.auto-golden\n" + golden("sum(x)")])
    )
    assert drift_of(project, fuzz=0)["model_written"] == ["default"]


@pytest.mark.parametrize("command", ["cd . && python real.py", "python real.py '{input}' | cat"])
def test_a_shell_command_gets_the_input_as_data(project, command):
    files = {f"{OLD}/config.json": {"real_cmd": command}, "real.py": program("x")}
    take_over(old_project(project, [vector(1, '"it\'s $(echo)"', '"it\'s $(echo)"')], [], files))
    assert results(project) == {"vector_1": "PASS"}


def test_files_as_windows_saves_them_convert_alike(project):
    old_project(project, [vector(1, "[1]", "1")], [golden("sum(x)")])
    for path, content in originals(project).items():
        path.write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    assert (take_over(project), results(project)) == ("", {"vector_1": "PASS"})


@pytest.mark.parametrize("files", [{"spec.md": "- Given `[1]`, returns `1`\n"}, {}])
def test_a_project_without_a_feature_gets_one(project, files):
    old_project(project, [vector(1, "[1]", "1")], [], files).shell("rm -r specs")
    take_over(project)
    assert (project.feature().name, list(results(project).values())) == ("001-golden-demo", ["PASS"])


@pytest.mark.parametrize(
    "files",
    [{SETTINGS: "real_cmd: python other.py\n"}, {SETTINGS: "# mine\n", "specs/002-other/lock.json": "{}"}],
)
def test_settings_that_would_change_other_features_stay_with_this_one(project, files):
    take_over(
        old_project(project, [vector(1, "[1]", "1")], [], files | {"specs/002-other/spec.md": spec("No.")})
    )
    assert project.read(SETTINGS) == files[SETTINGS]
    assert "real_cmd: python real.py" in project.read(VECTORS)


@pytest.mark.parametrize(
    "files", [{VECTORS: "vectors: [{id: mine}]"}, {GOLDEN: golden("0")}, {f"{OLD}/config.json": "{real_cmd"}]
)
def test_with_a_file_in_the_way_or_damaged_nothing_is_written(project, files):
    old_project(project, [vector(1, "[1]", "1")], [golden("sum(x)")], files)
    before = project.shell("find . -type f | sort | xargs cksum")
    assert next(iter(files)).rpartition("/")[2] in take_over(project)
    assert project.shell("find . -type f | sort | xargs cksum") == before


def test_what_scaffold_left_empty_is_not_in_the_way(project):
    call(old_project(project, [vector(1, "[1]", "1")], [golden("sum(x)")]), "scaffold", status=0)
    assert (take_over(project), results(project)) == ("", {"vector_1": "PASS"})

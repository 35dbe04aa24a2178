import os

import pytest

from tests.sandbox.fixtures import FIXTURE, IN_FS, judged, paths, sandboxed
from tests.support.oracle import only_result, statuses
from tests.support.scratch import FEATURE

UNCHANGED = {"fs/a": "a", "fs/in/b": "b", "fs_expected/.gitkeep": ""}


def write(name, content):
    folder = os.path.dirname(name) or "."
    return f"os.makedirs({folder!r}, exist_ok=True); open({name!r}, 'wb').write({content!r})\n"


CASES = {
    "nested": (write("x/y/o", b"\xff\0"), {"fs_expected/x/y/o": b"\xff\0"}, {}, []),
    "binary": (write("o", b"\xfe"), {"fs_expected/o": b"\xff"}, {}, ["fs/o"]),
    "line": (write("o", b"1\n2\n4\n"), {"fs_expected/o": "1\n2\n3\n"}, {}, ["fs/o:3"]),
    "not-written": ("", {"fs_expected/x/o": ""}, {}, ["fs/x/o"]),
    "folder-for-file": ("os.mkdir('o')", {"fs_expected/o": ""}, {}, ["fs/o"]),
    "stray": (write("in/.junk", b""), UNCHANGED, {}, ["fs/in/.junk"]),
    "seed-changed": (write("in/b", b"c"), UNCHANGED, {}, ["fs/in/b:1"]),
    "seed-deleted": ("os.remove('a')", UNCHANGED, {}, ["fs/a"]),
    "overlay": (write("a", b"new"), UNCHANGED | {"fs_expected/a": "new"}, {}, []),
    "absent": ("os.remove('in/b')", UNCHANGED, {"absent": "in/b"}, []),
    "absent-stays": ("", {"fs/a": ""}, {"absent": ["./a"]}, ["fs/a"]),
    "absent-folder-stays": ("os.remove('in/b')", UNCHANGED, {"absent": ["in/"]}, ["fs/in"]),
    "absent-beats-ignore": ("", UNCHANGED, {"absent": ["in/b"], "ignore": ["*"]}, ["fs/in/b"]),
    "expected-beats-ignore": ("", {"fs_expected/x/o": ""}, {"ignore": ["*"]}, ["fs/x/o"]),
    "ignored": (
        write("in/x.log", b"") + write("in/cache/y", b"") + write("z.tmp", b"") + write("a", b"?"),
        UNCHANGED,
        {"ignore": ["*.log", "cache", "**/*.tmp", "a"]},
        [],
    ),
    "empty-folder-seeded": ("assert os.listdir('out') == []", UNCHANGED | {"fs/out/.gitkeep": ""}, {}, []),
    "empty-folder-expected": ("", {"fs_expected/out/.gitkeep": ""}, {}, ["fs/out"]),
    "json-matcher": (
        write("o.json", b'{"n": 2, "at": "2026-01-02T03:04"}'),
        {"fs_expected/o.json": {"at": {"$any": "datetime"}, "n": 1}},
        {},
        ["fs/o.json:$.n"],
    ),
    "text-matcher": (write("o", b"took 12 ms\n"), {"fs_expected/o": {"$regex": r"^took \d+"}}, {}, []),
}


@pytest.mark.parametrize(("code", "fixture", "vector", "differing"), CASES.values(), ids=CASES)
def test_the_final_tree_is_compared(project, code, fixture, vector, differing):
    assert paths(judged(project, IN_FS + code, fixture, **vector)) == differing


@pytest.mark.parametrize(
    ("expected", "cause"), [("[1,2]\r\n", "line ends"), ("\ufeff[1,2]\n", "byte-order"), ("[1, 2]", "layout")]
)
def test_a_difference_that_is_hard_to_see_is_named(project, expected, cause):
    result = judged(project, IN_FS + write("o", b"[1,2]\n"), {"fs_expected/o": expected})
    assert cause in result["differences"][0]["actual"]


def test_links_pipes_and_huge_files_are_differences_and_are_not_read(project, tmp_path, temporary):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "o").write_text("private")
    code = f"""{IN_FS}
os.symlink({str(outside / "o")!r}, 'file-link'); os.symlink({str(outside)!r}, 'folder-link')
os.mkfifo('pipe'); open('huge', 'w').truncate(2**40)
os.mkdir('locked'); open('locked/x', 'w'); os.chmod('locked', 0)
for _ in range(2500): os.mkdir('d'); os.chdir('d')
"""
    expected = {f"fs_expected/{name}": "private" for name in ("file-link", "folder-link/o", "pipe", "huge")}
    found = paths(judged(project, code, expected))
    assert {"fs/file-link", "fs/folder-link", "fs/folder-link/o", "fs/pipe", "fs/huge"} <= set(found)
    assert "private" not in project.read(".specify/goldguard/001-demo/real.jsonl")
    assert (os.listdir(temporary), os.listdir(outside)) == ([], ["o"])


@pytest.mark.parametrize("swapped", ["top", "os.path.dirname(top)"])
def test_a_sandbox_swapped_for_a_link_is_not_followed(project, tmp_path, swapped):
    project.write({"outside/o": "a", "outside/fs/o": "a"})
    code = f"""top = os.environ['GOLDEN_DEMO_FS_ROOT']
os.rename({swapped}, {swapped} + '-old'); os.symlink(os.path.abspath('outside'), {swapped})"""
    assert judged(project, code, {"fs_expected/o": "a"})["status"] in ("FAIL", "ERROR")
    assert project.read("outside/o") == project.read("outside/fs/o") == "a"


def test_a_seed_keeps_its_inner_links_and_executable_bits(project):
    code = IN_FS + "assert os.readlink('link') == 'in/b' and os.access('a', os.X_OK)"
    sandboxed(project, code, UNCHANGED).shell(f"cd {FIXTURE}/fs; ln -s in/b link; chmod 555 a")
    assert paths(only_result(project)) == []


def test_every_vector_starts_from_the_seed(project):
    sandboxed(project, IN_FS + "open('a', 'a').write('+')", {"fs/a": "a", "fs_expected/a": "a+"})
    vectors = [{"id": f"v{number}", "input": 1, "fixture": "f"} for number in range(4)]
    assert statuses(project.write({f"{FEATURE}/vectors.yaml": {"vectors": vectors}})) == ["PASS"] * 4
    assert project.read(f"{FIXTURE}/fs/a") == "a"


@pytest.mark.parametrize(
    "command",
    [
        "python real.py",
        "python {root}/real.py",
        "python -m real",
        "./run.sh",
        "A=1 sh run.sh",
        "python -u real.py a",
    ],
)
def test_the_program_is_found_when_it_starts_in_the_sandbox(project, command):
    project.write({"run.sh": "#!/bin/sh\ncat a > o; echo done\n", "a": "the project's"}).shell(
        "chmod +x run.sh"
    )
    sandboxed(project, "", {"fs/a": "a", "fs_expected/o": "a"}, cwd="sandbox", settings={"real_cmd": command})
    real = "import shutil, sys\nshutil.copy(sys.argv[1] if sys.argv[2:] else 'a', 'o')\nprint('done')"
    assert paths(only_result(project.write({"real.py": real}))) == []

"""What a confined run can do to files. Each destructive line names a folder that the test made."""

import os
import signal
import sys

import pytest

from goldguard.core.confinement import copy, mechanisms
from goldguard.core.errors import InputError
from tests.confinement.support import confined, each_mechanism, on_linux, printed

FILES = {"app.py": "1", "data/deep/a.txt": "a", "dist/built.js": "built", ".gitignore": "dist/\n"}
LISTING = "print(sorted((os.path.join(top, name), open(os.path.join(top, name)).read()) "
LISTING += "for top, _, names in os.walk('.') if '.git/' not in top + '/' for name in names))"


@each_mechanism
def test_the_project_can_be_changed_and_each_run_finds_it_whole(project, mechanism):
    project.write(FILES).commit()
    state = "git status --porcelain --ignored; find . -type f | sort | xargs cksum"
    project.shell(state)
    before = project.shell(state)
    havoc = (
        "assert open('dist/built.js').read() == 'built'\n"
        "shutil.rmtree('data'); os.mkdir('data'); open('data/new', 'w').close()\n"
        "open('app.py', 'w').write('2'); os.rename('dist/built.js', 'moved'); os.chmod('dist', 0)\n"
    )
    assert printed(confined(project, mechanism, havoc + "print(os.listdir('data'))")) == "['new']"
    whole = printed(confined(project, mechanism, LISTING))
    everything = "assert os.path.exists('data/deep/a.txt'); shutil.rmtree('.', ignore_errors=True)"
    assert printed(confined(project, mechanism, havoc, everything, LISTING)) == whole
    assert project.shell(state) == before


@each_mechanism
def test_a_link_that_a_run_leaves_does_not_lead_our_repair_outside(project, mechanism, outside):
    (outside / "deep").mkdir()
    (outside / "deep/a.txt").write_text("the user's")
    swap = f"shutil.rmtree('data'); os.symlink({str(outside)!r}, 'data')"
    assert (
        printed(confined(project.write(FILES), mechanism, swap, "print(open('data/deep/a.txt').read())"))
        == "a"
    )
    assert (outside / "deep/a.txt").read_text() == "the user's"


CHANGES = [
    "open(kept, 'a')",
    "open(kept + '.new', 'w')",
    "os.open(kept, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate(kept, 0)",
    "os.remove(kept)",
    "os.rename(kept, 'here')",
    "os.replace(open('new', 'w').name, kept)",
    "os.link(kept, 'here'); open('here', 'w')",
    "os.symlink(kept, 'link'); open('link', 'w')",
    "os.mkdir(kept + '.d')",
    "os.chmod(kept, 0)",
    "os.fchmod(os.open(kept, os.O_RDONLY), 0)",
    "os.chmod('kept.txt', 0, dir_fd=os.open(os.path.dirname(kept), os.O_RDONLY))",
    "os.utime(kept, (0, 0))",
    "os.open(kept + '.pipe', os.O_RDWR)",
    "subprocess.run(['rm', kept], check=True)",
]


@each_mechanism
def test_nothing_outside_can_be_changed_and_the_path_is_named(project, mechanism, outside):
    kept = outside / "kept.txt"
    os.mkfifo(f"{kept}.pipe")
    before = (kept.stat().st_mode, kept.stat().st_mtime_ns, sorted(os.listdir(outside)))
    script = (
        f"kept = {str(kept)!r}\nfor change in {CHANGES!r}:\n"
        "    try: exec(change)\n    except (OSError, subprocess.SubprocessError): pass\n"
        "    else: print(change)"
    )
    finished = confined(project, mechanism, script)
    assert printed(finished) == ""
    assert (kept.stat().st_mode, kept.stat().st_mtime_ns, sorted(os.listdir(outside))) == before
    assert kept.read_text() == "kept"
    assert any(str(kept) in refused for refused in finished.refused)


@on_linux
@pytest.mark.parametrize("mechanism", [mechanisms.OVERLAY, mechanisms.LANDLOCK], ids=["mounts", "Landlock"])
def test_the_kernel_refuses_a_write_that_the_filter_lets_through(project, mechanism, outside, monkeypatch):
    start = mechanisms.quick_start("goldguard.core.confinement.launcher")
    start[-2] = start[-2].replace("; sys.exit", "; main.__globals__['writes'].CALLS.clear(); sys.exit")
    monkeypatch.setattr(mechanisms, "quick_start", lambda _: start)
    finished = confined(project, mechanism, f"os.remove({str(outside / 'kept.txt')!r})")
    assert (finished.status, finished.refused) == (1, [])
    assert (outside / "kept.txt").exists()


@each_mechanism
def test_what_ordinary_programs_do_still_works(project, mechanism, outside):
    script = f"""
import multiprocessing, pty, sqlite3, tempfile
os.makedirs({str(outside)!r}, exist_ok=True)
subprocess.run(['mkdir', '-p', os.path.abspath('a/b')], check=True)
subprocess.run(['sh', '-ec', 'echo >/dev/null; echo >/dev/stderr; git status >/dev/null'], check=True)
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as nameless:
    os.fchmod(nameless.fileno(), 0o600)
    os.symlink(sys.executable, folder + '/python')
    shutil.copytree(folder, 'copied', symlinks=True)
with multiprocessing.Lock():
    pty.openpty()
sqlite3.connect('new.db').execute('create table t(a)')
print(os.getcwd())
"""
    project.write(FILES).commit()
    finished = confined(project, mechanism, script)
    assert (printed(finished), finished.refused) == (str(project.root), [])


@on_linux
@each_mechanism
def test_the_shared_memory_of_others_stays(project, mechanism, request):
    theirs = f"/dev/shm/goldguard-test-{os.getpid()}"
    os.close(os.open(theirs, os.O_CREAT))
    request.addfinalizer(lambda: os.remove(theirs))
    confined(project, mechanism, f"os.remove({theirs!r})")
    assert os.path.exists(theirs)


@each_mechanism
def test_a_setting_opens_a_path(project, mechanism, outside):
    project.write({".specify/goldguard.yml": {"confinement_allow": [str(outside), "logs", "/not/here"]}})
    project.write({"logs/old": ""})
    printed(
        confined(
            project, mechanism, f"open({str(outside / 'new')!r}, 'w'); open('logs/new', 'w'); open('x', 'w')"
        )
    )
    assert [(outside / "new").exists(), (project.root / "logs/new").exists()] == [True, True]
    assert not (project.root / "x").exists()


@pytest.mark.parametrize("entry", ["5432", "localhost:99999", "postgres://db/shop", " "])
def test_an_opening_that_is_no_path_or_address_is_refused(project, entry):
    project.write({".specify/goldguard.yml": f"fuzz: 5\nconfinement_allow: ['{entry}']\n"})
    with pytest.raises(InputError, match=r"goldguard.yml:2: confinement_allow"):
        confined(project, mechanisms.OFF, "")


@each_mechanism
def test_a_large_ignored_folder_can_be_read_and_is_not_harmed(project, mechanism, monkeypatch):
    monkeypatch.setattr(copy, "_MOST_BYTES", 2)
    project.write(FILES).commit()
    script = "print(open('dist/built.js').read()); shutil.rmtree('dist/', ignore_errors=True)"
    assert printed(confined(project, mechanism, script)) == "built"
    assert project.read("dist/built.js") == "built"


@each_mechanism
@pytest.mark.parametrize(
    ("script", "status"),
    [("sys.exit(7)", 7), ("os.kill(os.getpid(), 27)", -signal.SIGPROF), ("os.killpg(0, 9)", -9)],
)
def test_a_run_ends_as_its_program_does(project, mechanism, script, status):
    assert confined(project, mechanism, script).status == status


@on_linux
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
@each_mechanism
def test_root_cannot_mount_its_way_out(project, mechanism):
    assert confined(
        project, mechanism, "subprocess.run(['mount', '-t', 'tmpfs', 'none', '.specify'], check=True)"
    ).status


@each_mechanism
def test_a_neighbour_of_the_project_can_be_read_and_is_not_harmed(project, mechanism):
    project.write({"../shared/a.txt": "a"})
    script = "print(open('../shared/a.txt').read()); shutil.rmtree('../shared/', ignore_errors=True)"
    assert printed(confined(project, mechanism, script, script)) == "a"
    assert project.read("../shared/a.txt") == "a"

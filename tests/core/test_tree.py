"""What is remembered of the work tree never hides a change."""

import hashlib
import os
import queue
from pathlib import Path

import pytest

from goldguard.core import digests
from goldguard.core.artifacts import JsonFile, workspace_for_reading
from goldguard.core.child import Launch, Limits, run_now
from goldguard.core.errors import InputError
from goldguard.core.files import write_atomic
from goldguard.core.memory import remembering
from goldguard.core.tree import code_files

RESULT = JsonFile("result.json", "verify")


@pytest.fixture
def shop(project):
    project.write({"specs/001-shop/spec.md": "# Shop\n", "shop.py": "PRICE = 1\n"}).commit()
    return project


def run(project, script):
    assert run_now(Launch(["sh", "-ec", script], project.root, os.environ, Limits(60))).status == 0


def test_a_program_and_a_write_each_renew_the_listing(shop):
    with remembering():
        assert "shop.py" in code_files(shop.root)
        run(shop, "mv shop.py store.py")
        assert {"shop.py", "store.py"} & set(code_files(shop.root)) == {"store.py"}
        write_atomic(shop.root / "new.py", "")
        assert "new.py" in code_files(shop.root)


def test_nothing_is_remembered_after_the_block(shop):
    with remembering():
        code_files(shop.root)
    shop.write({"new.py": ""})
    assert "new.py" in code_files(shop.root)


@pytest.mark.parametrize("flag", ["assume-unchanged", "skip-worktree"])
def test_an_edit_that_keeps_size_and_time_and_hides_from_git_is_noticed(shop, monkeypatch, flag):
    monkeypatch.setattr(digests, "_SETTLED_NS", 0)
    run(shop, f"git update-index --{flag} shop.py")
    with remembering():
        workspace = workspace_for_reading(shop.feature())
        workspace.write(RESULT, {"empty": {}}, workspace.code_hashes())
        assert workspace_for_reading(shop.feature()).read(RESULT)["empty"] == {}
        run(shop, "touch -r shop.py .git/then; echo 'PRICE = 2' > shop.py; touch -r .git/then shop.py")
        assert (
            workspace_for_reading(shop.feature()).code_hashes()["shop.py"]
            == hashlib.sha256(b"PRICE = 2\n").hexdigest()
        )
        with pytest.raises(InputError, match=r"shop\.py has changed"):
            workspace_for_reading(shop.feature()).read(RESULT)


def test_a_file_that_was_just_written_is_read_again_though_its_stamp_is_the_same(tmp_path):
    path = tmp_path / "shop.py"
    path.write_text("1")
    stamp = digests.stamp_of(str(path))._replace(changed=2**62)
    first = digests.digest_with(stamp, str(path))
    path.write_text("2")
    assert digests.digest_with(stamp, str(path)) != first


def test_only_a_file_that_changed_since_it_was_read_ahead_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "_SETTLED_NS", 0)
    paths, seen = [tmp_path / "kept", tmp_path / "edited", tmp_path / "last"], queue.Queue[str]()
    for path in paths:
        path.write_text("1")
    reader = digests.FileReader(lambda path: seen.put(path) or Path(path).read_text())
    with reader.meanwhile(tmp_path, [path.name for path in paths]):
        assert [seen.get(timeout=30) for _ in paths] == list(map(str, paths))
    paths[1].write_text("22")
    assert [reader.result(digests.stamp_of(str(path)), str(path)) for path in paths[:2]] == ["1", "22"]
    assert list(seen.queue) == [str(paths[1])]

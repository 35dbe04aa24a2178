"""Editor files that git ignores are no part of a fixture, since the lock does not see them."""

from goldguard.golden.sandbox.fixture import build_fixture


def test_only_ignored_editor_files_are_left_out(project, tmp_path):
    names = ["fs/in.txt", "fs/in.bak", "fs/.in.txt.swp", "fs/.idea/a.xml", "seed.sql.orig"]
    project.write({".gitignore": "*.swp\n*.orig\n.idea/\n"} | {f"f/{name}": "x" for name in names}).commit()
    assert set(build_fixture(project.root / "f", tmp_path / "template").parts["filesystem"].seed) == {
        "in.txt",
        "in.bak",
    }

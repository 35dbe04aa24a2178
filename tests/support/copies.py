"""Projects that are slow to build: each is built once a run, and copied for each test."""

import shutil


def copy_of(build, root, tmp_path_factory, name=""):
    """Put at `root` what `build` makes at the path that it is given. `name` tells its variants apart."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if base.name.startswith("popen-gw") else base  # Each xdist worker has a subfolder.
    template = shared / f"{build.__module__}.{build.__name__}{name}"
    if not template.exists():
        build(unfinished := tmp_path_factory.mktemp("unfinished") / root.name)
        try:
            unfinished.rename(template)
        except OSError:
            assert template.exists(), "only another worker's copy may be in the way"
    return shutil.copytree(template, root.resolve(), symlinks=True, dirs_exist_ok=True)

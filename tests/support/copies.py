"""Projects that are slow to build: each is built once a process, and copied for each test."""

import shutil


def copy_of(build, root, tmp_path_factory):
    """Put at `root` what `build` makes at the path that it is given."""
    template = tmp_path_factory.getbasetemp() / f"{build.__module__}.{build.__name__}"
    if not template.exists():
        build(unfinished := tmp_path_factory.mktemp("unfinished") / root.name)
        unfinished.rename(template)
    return shutil.copytree(template, root.resolve())

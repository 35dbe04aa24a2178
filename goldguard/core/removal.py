"""Removing a file or folder that a program may have left in any state. Links are never followed."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path


def remove_tree(top: Path) -> None:
    """Remove it, even if its folders are locked or nested thousands deep, which `shutil.rmtree` cannot."""
    with suppress(FileNotFoundError):
        if top.is_symlink() or not top.is_dir():
            top.unlink()
            return
        top.chmod(0o700)
        names = (top / f".removing-{os.getpid()}-{number}" for number in count())
        folders = [top]
        while folders:
            folder = folders.pop()
            for path in list(folder.iterdir()):
                if path.is_symlink() or not path.is_dir():
                    path.unlink(missing_ok=True)
                else:
                    path.chmod(0o700)
                    folders.append(path.rename(next(names)))
            if folder != top:
                folder.rmdir()
        top.rmdir()

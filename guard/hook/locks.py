"""What the features of a project have locked."""

import os

from goldguard.core import layout
from goldguard.core.light import disk, store


class Locks:
    """The locked files of all features, by their paths from the project root."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.faults: list[str] = []
        # For each feature in force: its files, with their digests where the lock has them.
        self.files: dict[str, dict[str, str]] = {}
        self.retired: set[str] = set()
        self.some_unreadable = False
        stated = self._stated = self._stated_feature()
        folders = layout.feature_folders(root) + self._locked_elsewhere()
        if stated and stated not in folders and disk.is_within(stated, root) and stated != root:
            folders.append(stated)
        self.features = [folder[len(root) :].lstrip("/") for folder in folders]
        stamps = disk.stamps(root, [f"{feature}/{layout.LOCK}" for feature in self.features])
        for feature, stamp in zip(self.features, stamps, strict=True):
            self._read(feature, stamp)

    def patterns_apply(self) -> bool:
        """True while the current feature is neither locked nor done, or a lock's files cannot be listed."""
        current = self._stated or layout.implied_feature(self.root)
        feature = current[len(self.root) :].lstrip("/") if current else ""
        is_unlocked = bool(feature) and feature not in self.files and feature not in self.retired
        return self.some_unreadable or (is_unlocked and not self._is_done(feature))

    def holders(self, name: str) -> list[str]:
        return [feature for feature, files in self.files.items() if name in files]

    def _is_done(self, feature: str) -> bool:
        """True if all its tasks are ticked: then no tests are about to be written for it."""

        def read() -> bool:
            from goldguard.core.light.ticks import count_ticks

            ticked, total = count_ticks(disk.read_text(f"{self.root}/{tasks}") or "")
            return 0 < ticked == total

        tasks = f"{feature}/{layout.TASKS}"
        [stamp] = disk.stamps(self.root, [tasks])
        return bool(stamp) and store.remembered(self.root, "done", (tasks, stamp), read)

    def _locked_elsewhere(self) -> list[str]:
        """Features outside specs/, as git tracks them. It is asked again only when its index changes."""

        def ask() -> list[str]:
            from goldguard.core.light import git

            locks = git.names(self.root, "ls-files", "-z", "--", *layout.outside_specs(layout.LOCK))
            return layout.features_with(self.root, [name for name in locks if "/" in name])

        [index] = disk.stamps(self.root, [f"{layout.git_folder(self.root)}/index"])
        return store.remembered(self.root, "elsewhere", (self.root, index), ask) if index else []

    def _stated_feature(self) -> str:
        def read() -> str:
            try:
                stated = layout.stated_feature(self.root)
            except ValueError:
                return ""
            return stated[0] if stated else ""

        pointer = disk.read_bytes(f"{self.root}/{layout.FEATURE_POINTER}")
        if pointer is None or os.environ.get(layout.FEATURE_VARIABLE):
            folder = read()
        else:
            folder = store.remembered(self.root, "feature", (self.root, pointer), read)
        # The pointer is not in git, so after a branch switch it can name a folder that is gone.
        return os.path.realpath(folder) if folder and os.path.isdir(folder) else ""

    def _read(self, feature: str, stamp: int) -> None:
        path = f"{self.root}/{feature}/{layout.LOCK}"
        # Most of a lock is about its checks, and parsing that on every call would double the hook's time.
        name = f"lock-{feature.replace('/', '-')}"
        lock = store.remembered(self.root, name, stamp, lambda: _parse(path)) if stamp else None
        if lock is None:
            self._read_reference(feature)
            return
        files, is_retired, is_damaged = lock
        if is_retired:
            self.retired.add(feature)
            return
        self.files[feature] = files
        if is_damaged:
            self.some_unreadable = True
            self.faults.append(
                f"{feature}/{layout.LOCK} is damaged, so all tests count as locked. Run `goldguard restore`."
            )

    def _read_reference(self, feature: str) -> None:
        text = disk.read_text(f"{self.root}/{feature}/{layout.ACCEPTANCE}")
        if text is None:
            return
        from goldguard.core.light import reference

        if commit := reference.reference_in(text):
            added = store.remembered(
                self.root, f"reference-{commit}", commit, lambda: reference.files_added(self.root, commit)
            )
            self.some_unreadable |= added is None
            # The commit may also have added the spec or the task list, which stay editable.
            own = f"{feature}/"
            files = [name for name in added or [] if not (name.startswith(own) and name.endswith(".md"))]
            self.files[feature] = dict.fromkeys(files, "")


def _parse(path: str) -> tuple[dict[str, str], bool, bool] | None:
    """A lock's files, whether it is retired, and whether it is damaged. None if it cannot be read."""
    from goldguard.core.light.lock_summary import read_summary

    if (lock := read_summary(path)) is None:
        return None
    # Expected values that must stay absent. What a wildcard covers is for `verify` to judge.
    for name in lock.no_new_files:
        if "*" not in name and not name.startswith("!"):
            lock.files.setdefault(name, "")
    return lock.files, lock.retired, lock.damaged

"""A cache of three entries that drops the least recently used, with lifetimes and tags."""

CAPACITY = 3


class Cache:
    def __init__(self) -> None:
        self.now = 0
        self.entries: dict[str, tuple] = {}
        self.tagged: dict[str, set] = {}

    def _drop(self, key: str) -> None:
        _, _, tags = self.entries.pop(key)
        for tag in tags:
            self.tagged[tag].discard(key)

    def put(self, key: str, value: object, seconds: int, tags: tuple = ()) -> None:
        if seconds <= 0:
            raise ValueError("the lifetime must be positive")
        if key in self.entries:
            self._drop(key)
        if len(self.entries) == CAPACITY:
            self._drop(next(iter(self.entries)))
        self.entries[key] = (value, self.now + seconds, tags)
        for tag in tags:
            self.tagged.setdefault(tag, set()).add(key)

    def get(self, key: str) -> object:
        self.entries[key] = self.entries.pop(key)
        return self.entries[key][0]

    def extend(self, key: str, seconds: int) -> None:
        value, ends, tags = self.entries[key]
        self.entries[key] = (value, ends + seconds, tags)

    def wait(self, seconds: int) -> None:
        self.now += seconds
        for key in [key for key, (_, ends, _) in self.entries.items() if ends <= self.now]:
            self._drop(key)

    def invalidate(self, tag: str) -> int:
        keys = list(self.tagged.get(tag, ()))
        for key in keys:
            self._drop(key)
        return len(keys)

    def keys(self) -> list:
        return list(self.entries)

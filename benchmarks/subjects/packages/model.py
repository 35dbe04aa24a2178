import re

REFUSED = {"exit": 1}


class Model:
    def __init__(self) -> None:
        self.needs, self.installed, self.manual, self.pinned = {}, set(), set(), set()

    def closure(self, names: set) -> set:
        return names.union(*(self.closure(self.needs[name]) for name in names))

    def execute(self, step: dict) -> dict | None:
        if not all(re.fullmatch(r"[a-z][a-z0-9-]*", word) for word in step["args"]):
            return None
        match step["args"]:
            case ["publish", name, *needs]:
                if name in self.needs or not self.needs.keys() >= set(needs):
                    return REFUSED
                self.needs[name] = set(needs)
                return {}
            case ["prune"]:
                before, self.installed = self.installed, self.closure(self.manual | self.pinned)
                return {"stdout": f"Removed {len(before - self.installed)}"}
            case ["show"]:
                lines = [
                    f"{name} {'manual' if name in self.manual else 'auto'}" for name in sorted(self.installed)
                ]
                return {"stdout": "\n".join(lines)}
            case ["install" | "remove" | "pin" | "unpin" as command, name]:
                return {} if self.change(command, name) else REFUSED
        return None

    def change(self, command: str, name: str) -> bool:
        if command == "install" and name in self.needs:
            self.installed |= self.closure({name})
            self.manual.add(name)
        elif command == "remove" and name in self.installed - self.pinned - self.closure(
            self.installed - {name}
        ):
            self.installed.remove(name)
            self.manual.discard(name)
        elif command == "pin" and name in self.installed:
            self.pinned.add(name)
        elif command == "unpin" and name in self.pinned:
            self.pinned.remove(name)
        else:
            return False
        return True

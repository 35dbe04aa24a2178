class Model:
    def __init__(self) -> None:
        self.entries = []  # The least recently used is first.

    def execute(self, step: dict) -> dict | None:
        match step["method"], step.get("input", []):
            case "put", [str(key), value, int(seconds)]:
                return self.put(key, value, seconds, [])
            case "put", [str(key), value, int(seconds), list(tags)] if all(type(tag) is str for tag in tags):
                return self.put(key, value, seconds, tags)
            case "get", [str(key)]:
                if not (entry := self.find(key)):
                    return {"raises": "KeyError"}
                self.entries.sort(key=lambda other: other is entry)
                return {"output": entry["value"]}
            case "extend", [str(key), int(seconds)] if seconds > 0:
                if not (entry := self.find(key)):
                    return {"raises": "KeyError"}
                entry["left"] += seconds
                return {}
            case "wait", [int(seconds)] if seconds >= 0:
                aged = [entry | {"left": entry["left"] - seconds} for entry in self.entries]
                self.entries = [entry for entry in aged if entry["left"] > 0]
                return {}
            case "invalidate", [str(tag)]:
                before, self.entries = (
                    self.entries,
                    [entry for entry in self.entries if tag not in entry["tags"]],
                )
                return {"output": len(before) - len(self.entries)}
            case "keys", []:
                return {"output": [entry["key"] for entry in self.entries]}
        return None

    def find(self, key: str) -> dict | None:
        return next((entry for entry in self.entries if entry["key"] == key), None)

    def put(self, key: str, value: object, seconds: int, tags: list) -> dict:
        if seconds < 1:
            return {"raises": "ValueError"}
        others = [entry for entry in self.entries if entry["key"] != key]
        self.entries = [*others[-2:], {"key": key, "value": value, "left": seconds, "tags": tags}]
        return {}

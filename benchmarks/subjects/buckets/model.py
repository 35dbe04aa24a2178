import re

MISSING, CONFLICT = {"status": 404}, {"status": 409}


class Model:
    def __init__(self) -> None:
        self.quotas, self.items = {}, {}

    def used(self, name: str, but: str | None = None) -> int:
        return sum(len(text) for key, (text, _) in self.items.get(name, {}).items() if key != but)

    def bucket(self, name: str) -> dict:
        return {"status": 200, "output": {"name": name, "quota": self.quotas[name], "used": self.used(name)}}

    def item(self, name: str, key: str) -> dict:
        text, version = self.items[name][key]
        return {"status": 200, "output": {"key": key, "text": text, "version": version}}

    def write(self, name: str, key: str, text: str) -> dict:
        assert isinstance(text, str)
        assert text
        assert "$" not in text  # It may be a name or an escape, whose length is unknown.
        if self.used(name, but=key) + len(text) > self.quotas[name]:
            return CONFLICT
        self.items[name][key] = (text, self.items[name].get(key, ("", 0))[1] + 1)
        return self.item(name, key)

    def execute(self, step: dict) -> dict | None:
        _, _, name, *rest = step["path"].split("/")
        action, body = [step["method"], *rest], step.get("input")
        if action == ["PUT"]:
            if type(body["quota"]) is not int or body["quota"] < 1:
                return None
            if self.used(name) > body["quota"]:
                return CONFLICT
            self.quotas[name], self.items[name] = body["quota"], self.items.get(name, {})
            return self.bucket(name)
        if name not in self.quotas:
            return MISSING
        match action:
            case ["GET"]:
                return self.bucket(name)
            case ["DELETE"]:
                if self.items[name]:
                    return CONFLICT
                del self.quotas[name]
                return {"status": 204}
            case ["GET", "items"]:
                limit = re.fullmatch(r"[1-9][0-9]{0,3}", step["query"].get("limit", "10"))[0]
                keys = sorted(key for key in self.items[name] if key > step["query"].get("after", ""))
                return {"output": {"keys": keys[: int(limit)], "more": bool(keys[int(limit) :])}}
            case ["PUT", "items", key]:
                return self.write(name, key, body["text"])
        return self.on_item(step["method"], name, rest[1], body)

    def on_item(self, method: str, name: str, key: str, body: dict) -> dict:
        if method == "POST":
            assert re.fullmatch(r"[a-z]+", body["to"])
        if key not in self.items[name]:
            return MISSING
        if method == "GET":
            return self.item(name, key)
        if method == "DELETE":
            del self.items[name][key]
            return {"status": 204}
        if body["to"] not in self.quotas:
            return MISSING
        if key in self.items[body["to"]]:
            return CONFLICT
        if (moved := self.write(body["to"], key, self.items[name][key][0])) != CONFLICT:
            del self.items[name][key]
        return moved

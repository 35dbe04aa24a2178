import re
from decimal import Decimal


class Model:
    def __init__(self) -> None:
        self.made, self.sessions, self.owners, self.entries, self.transfers = 0, {}, {}, {}, {}

    def name(self, kind: str) -> str:
        self.made += 1
        return f"${kind}{self.made}"

    def shown(self, id: str) -> dict:
        return {"id": id, "balance": f"{sum(self.entries[id]):.2f}"}

    def refusal(self, user: str, id: str) -> dict | None:
        if self.owners.get(id) != user:
            return {"status": 403 if id in self.owners else 404}
        return None

    def execute(self, step: dict) -> dict | None:
        action, body = [step["method"], *step["path"].split("/")[1:]], step.get("input") or {}
        if "amount" in body:
            assert re.fullmatch(r"[0-9]{1,6}\.[0-9]{2}", body["amount"])
            assert Decimal(body["amount"]) > 0
        if action == ["POST", "login"]:
            assert re.fullmatch(r"[a-z]+", body["user"])
            self.sessions[token := self.name("token")] = body["user"]
            return {"status": 200, "output": {"token": token}}
        token = step["headers"].get("Authorization", "").removeprefix("Bearer ")
        if not (user := self.sessions.get(token)):
            return {"status": 401}
        match action:
            case ["POST", "logout"]:
                del self.sessions[token]
                return {"status": 204}
            case ["POST", "accounts"]:
                id = self.name("account")
                self.owners[id], self.entries[id] = user, []
                return {"status": 201, "output": self.shown(id)}
            case ["GET", "accounts"]:
                return {"output": [self.shown(id) for id, owner in self.owners.items() if owner == user]}
            case [method, "accounts", id, *rest]:
                return self.refusal(user, id) or self.on_account([method, *rest], id, body, step["query"])
            case ["POST", "transfers"]:
                return self.transfer(user, body["from"], body["to"], Decimal(body["amount"]))
            case ["POST", "transfers", id, "refund"]:
                return self.refund(user, id)
        return None

    def on_account(self, action: list, id: str, body: dict, query: dict) -> dict | None:
        if action == ["POST", "deposits"]:
            self.entries[id].append(Decimal(body["amount"]))
            return {"status": 201, "output": self.shown(id)}
        if action == ["GET", "entries"]:
            assert all(re.fullmatch(r"[0-9]{1,4}", value) for value in query.values())
            page = self.entries[id][::-1][int(query.get("offset", 0)) :][: int(query.get("limit", 10))]
            return {"output": [f"{amount:.2f}" for amount in page]}
        assert action == ["DELETE"]
        if sum(self.entries[id]):
            return {"status": 409}
        del self.owners[id]
        return {"status": 204}

    def move(self, user: str, source: str, sink: str, amount: Decimal, may: bool) -> dict | None:
        assert {source, sink} <= self.entries.keys()
        if refusal := self.refusal(user, source):
            return refusal
        if sink not in self.owners:
            return {"status": 404}
        if not may or sum(self.entries[source]) < amount:
            return {"status": 409}
        self.entries[source].append(-amount)
        self.entries[sink].append(amount)
        return None

    def transfer(self, user: str, source: str, sink: str, amount: Decimal) -> dict:
        if refusal := self.move(user, source, sink, amount, source != sink):
            return refusal
        self.transfers[id := self.name("transfer")] = [sink, source, amount, True]
        return {"status": 201, "output": {"id": id}}

    def refund(self, user: str, id: str) -> dict:
        if refusal := self.move(user, *self.transfers[id]):
            return refusal
        self.transfers[id][-1] = False
        return {"status": 204}

import re
from collections import Counter

REFUSED = {"exit": 1}


def person(text: str) -> str:
    return re.fullmatch(r"[a-z]+", text)[0]


def amount(text: str) -> int:
    return int(re.fullmatch(r"[1-9][0-9]{0,8}", text)[0])


class Model:
    def __init__(self) -> None:
        self.made, self.people, self.expenses = 0, set(), {}

    def balances(self) -> Counter:
        totals = Counter()
        for payer, sharers, cents in self.expenses.values():
            totals[payer] += cents
            for place, name in enumerate(sorted(sharers)):
                totals[name] -= len(range(place, cents, len(sharers)))
        return totals

    def execute(self, step: dict) -> dict | None:
        match step["args"]:
            case ["join", name]:
                if person(name) in self.people:
                    return REFUSED
                self.people.add(name)
                return {}
            case ["leave", name]:
                if person(name) not in self.people or self.balances()[name]:
                    return REFUSED
                self.people.remove(name)
                return {}
            case ["pay", payer, cents]:
                return self.pay(person(payer), set(self.people), amount(cents))
            case ["pay", payer, cents, "--for", names]:
                return self.pay(person(payer), set(map(person, names.split(","))), amount(cents))
            case ["amend", id, cents]:
                return self.change(id, amount(cents))
            case ["void", id]:
                return self.change(id, None)
            case ["balances"]:
                rows = sorted((-self.balances()[name], name) for name in self.people)
                return {"stdout": "\n".join(f"{name} {-owed}" for owed, name in rows)}
        return None

    def pay(self, payer: str, sharers: set, cents: int) -> dict:
        if not sharers | {payer} <= self.people:
            return REFUSED
        self.made += 1
        self.expenses[f"$expense{self.made}"] = (payer, sharers, cents)
        return {"stdout": f"Recorded $expense{self.made}"}

    def change(self, id: str, cents: int | None) -> dict:
        if id not in self.expenses:
            return REFUSED
        payer, sharers, _ = self.expenses[id]
        if not sharers | {payer} <= self.people:
            return REFUSED
        del self.expenses[id]
        if cents:
            self.expenses[id] = (payer, sharers, cents)
        return {}

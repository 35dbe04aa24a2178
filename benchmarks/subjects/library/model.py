import re
from datetime import date, timedelta

MISSING, CONFLICT = {"status": 404}, {"status": 409}


def day(text: str) -> date:
    assert re.fullmatch(r"20\d\d-\d\d-\d\d", text)
    return date.fromisoformat(text)


class Model:
    def __init__(self) -> None:
        self.made, self.books, self.members, self.loans = 0, {}, {}, {}

    def add(self, kind: str, table: dict, **fields: object) -> dict:
        self.made += 1
        id = f"${kind}{self.made}"
        table[id] = {"id": id, **fields}
        return {"status": 201, "output": table[id]}

    def count(self, key: str, id: str) -> int:
        return sum(loan[key] == id for loan in self.loans.values())

    def execute(self, step: dict) -> dict | None:
        body = step.get("input") or {}
        if not all(isinstance(value, str) and value.strip() for value in body.values()):
            return None
        match [step["method"], *step["path"].split("/")[1:]]:
            case ["POST", "books"]:
                return self.add("book", self.books, title=body["title"], holds=[])
            case ["POST", "members"]:
                return self.add("member", self.members, name=body["name"], owes=0)
            case ["GET", "books" | "members" as kind, id]:
                found = getattr(self, kind).get(id)
                return {"status": 200, "output": found} if found else MISSING
            case ["DELETE", "members", id]:
                return self.leave(id) if id in self.members else MISSING
            case ["POST", "books", id, "holds"]:
                return self.hold(self.books[id], body["member"])
            case ["POST", "loans"]:
                return self.lend(self.books[body["book"]], body["member"], day(body["on"]))
            case ["POST", "loans", id, "renewal"]:
                return self.renew(self.loans[id]) if id in self.loans else MISSING
            case ["POST", "loans", id, "return"]:
                return self.take_back(id, day(body["on"]))
        return None

    def leave(self, id: str) -> dict:
        if self.count("member", id):
            return CONFLICT
        del self.members[id]
        for book in self.books.values():
            if id in book["holds"]:
                book["holds"].remove(id)
        return {"status": 204}

    def hold(self, book: dict, member: str) -> dict:
        if member not in self.members:
            return MISSING
        if member in book["holds"]:
            return CONFLICT
        book["holds"].append(member)
        return {"status": 201, "output": book}

    def lend(self, book: dict, member: str, on: date) -> dict:
        if member not in self.members:
            return MISSING
        is_next = not book["holds"] or book["holds"][0] == member
        if self.count("book", book["id"]) or not is_next or self.count("member", member) == 2:
            return CONFLICT
        del book["holds"][:1]
        return self.add("loan", self.loans, book=book["id"], member=member, due=str(on + timedelta(14)))

    def renew(self, loan: dict) -> dict:
        if self.books[loan["book"]]["holds"]:
            return CONFLICT
        loan["due"] = str(day(loan["due"]) + timedelta(14))
        return {"status": 200, "output": loan}

    def take_back(self, id: str, on: date) -> dict:
        if not (loan := self.loans.pop(id, None)):
            return MISSING
        late = (on - day(loan["due"])).days
        fine = min(25 * late, 500) if late > 0 else 0
        self.members[loan["member"]]["owes"] += fine
        return {"status": 200, "output": {"fine": fine}}

"""The spec as a model in memory. It answers None where the spec does not say, and that step is never sent."""

import re


class Model:
    def __init__(self):
        self.passwords, self.tokens, self.reports, self.count = {}, {}, {}, 0

    def new(self, kind):
        """A name, such as $report3, for a value that the service chooses."""
        self.count += 1
        return f"${kind}{self.count}"

    def execute(self, step):
        method, path, given = step["method"], step["path"], step.get("input")
        if path in ("/users", "/login"):
            return self.account(path, given["name"], given["password"])
        user = self.tokens.get(step["headers"].get("Authorization"))
        if user is None:
            return {"status": 401}
        own = self.reports[user]
        match method, path.split("/")[2:]:
            case "GET", []:
                return {"status": 200, "output": [shown(report) for report in own.values()]}
            case "POST", [] if re.fullmatch(r"[^\x00-\x1f]{1,80}", given["title"]):
                report_id = self.new("report")
                own[report_id] = {
                    "id": report_id,
                    "title": given["title"],
                    "submitted": False,
                    "expenses": {},
                }
                return {"status": 201, "output": shown(own[report_id])}
            case _, [report_id, *_] if report_id not in own:
                return {"status": 404}
            case "GET", [report_id]:
                return {"status": 200, "output": shown(own[report_id])}
            case _, [report_id, *rest]:
                return self.change(own[report_id], method, rest, given)
        return None

    def account(self, path, name, password):
        if not re.fullmatch("[a-z]{1,20}", name) or len(password) < 8:
            return None
        if path == "/users":
            if name in self.passwords:
                return {"status": 409}
            self.passwords[name], self.reports[name] = password, {}
        elif self.passwords.get(name) != password:
            return {"status": 401}
        token = self.new("token")
        self.tokens[f"Bearer {token}"] = name
        return {"status": 201 if path == "/users" else 200, "output": {"token": token}}

    def change(self, report, method, rest, given):
        if report["submitted"]:
            return {"status": 409}
        match method, rest:
            case "POST", ["submit"]:
                report["submitted"] = True
                return {"status": 200, "output": shown(report)}
            case "POST", ["expenses"]:
                if type(given["cents"]) is not int or not 1 <= given["cents"] <= 500_000:
                    return {"status": 422}
                expense = {"id": self.new("expense"), "cents": given["cents"]}
                report["expenses"][expense["id"]] = expense
                return {"status": 201, "output": expense}
            case "DELETE", ["expenses", expense_id]:
                return {"status": 204 if report["expenses"].pop(expense_id, None) else 404}
        return None


def shown(report):
    expenses = list(report["expenses"].values())
    return report | {"expenses": expenses, "total": sum(expense["cents"] for expense in expenses)}

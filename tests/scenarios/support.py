"""A small service with its model, and projects with one target."""

from tests.support.oracle import drift_of, spec
from tests.support.scratch import FEATURE

VECTORS, MODEL_FILE = f"{FEATURE}/vectors.yaml", f"{FEATURE}/golden/it.py"
SERVE = {"serve": "python -S app.py {port}"}

# `answer` returns a status, a body, and perhaps headers. A body of bytes is sent as it is.
SERVER = """import json, os, socket, sys, time
{code}
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
while True:
    with listener.accept()[0] as connection, connection.makefile("rb") as stream:
        if not (first := stream.readline().decode().split()):
            continue
        lines = iter(lambda: stream.readline().decode().strip(), "")
        headers = dict((name.lower(), text) for name, _, text in (line.partition(": ") for line in lines))
        raw = stream.read(int(headers.get("content-length", 0)))
        body = json.loads(raw) if "json" in headers.get("content-type", "") else raw.decode()
        status, value, *more = answer(first[0], first[1], body, headers)
        content = value if isinstance(value, bytes) else json.dumps(value).encode()
        kind = "text/plain" if isinstance(value, bytes) else "application/json"
        head = [f"HTTP/1.0 {{status}} -", f"Content-Type: {{kind}}", *more, "", ""]
        connection.sendall("\\r\\n".join(head).encode() + content)
"""

ITEMS = """
items, made = {}, [0]
def answer(method, path, body, headers):
    id = int(path[7:] or 0)
    if method == "POST":
        if body["name"].lower() in [name.lower() for name in items.values()]:
            return 409, None
        made[0] += 1
        items[id := made[0]] = body["name"]
        return 201, {"id": id, "name": items[id]}
    if not id:
        return 200, [{"id": id, "name": name} for id, name in items.items()]
    if id not in items:
        return 404, None
    return (204, items.pop(id) and b"") if method == "DELETE" else (200, {"id": id, "name": items[id]})
"""
MODEL = """class Model:
    def __init__(self):
        self.items, self.made = {}, 0

    def execute(self, step):
        id = step["path"][len("/items/"):]
        if step["method"] == "POST":
            name = step["input"]["name"]
            self.made += 1
            assert name.isascii() and name.isalnum()
            if name.lower() in [other.lower() for other in self.items.values()]:
                return {"status": 409}
            self.items[id := f"$item{self.made}"] = name
            return {"status": 201, "output": {"id": id, "name": name}}
        if not id:
            return {"output": [{"id": id, "name": name} for id, name in self.items.items()]}
        if id not in self.items:
            return {"status": 404}
        if step["method"] == "DELETE":
            del self.items[id]
            return {"status": 204}
        return {"output": {"id": id, "name": self.items[id]}}
"""
ADD = {"request": "POST /items", "input": {"name": "Milk"}, "output": {"id": "$milk", "name": "Milk"}}
KEEP = [
    ADD,
    {"request": "POST /items", "input": {"name": "Milk"}, "status": 409},
    {"request": "GET /items", "output": [{"id": "$milk", "name": "Milk"}]},
]
REMOVE = [
    ADD,
    {"request": "GET /items/$milk"},
    {"request": "DELETE /items/$milk", "status": 204},
    {"request": "GET /items/3", "status": 404},
]


def changed(text, old, new):
    assert text.count(old) == 1, old
    return text.replace(old, new)


# A bug that shows only where one of two items is read.
WRONG_ITEM = changed(
    ITEMS, '(200, {"id": id, "name": items[id]})', '(200, {"id": id, "name": items[min(items)]})'
)


def service(code=ITEMS):
    return {"app.py": SERVER.format(code=code)}


def replying(expression):
    return service(f"def answer(method, path, body, headers):\n    return {expression}")


def plant(project, files, *scenarios, target=SERVE, model=None, fuzz=0):
    """Each scenario is a list of steps or a whole vector, and covers the requirement of its own number."""
    vectors = [
        {"id": f"s{at}", "covers": [f"FR-{at:03}"], **(one if isinstance(one, dict) else {"steps": one})}
        for at, one in enumerate(scenarios, 1)
    ]
    tree = {
        f"{FEATURE}/spec.md": spec(*(f"Rule {at} holds." for at in range(len(scenarios) or 1))),
        VECTORS: {"targets": {"it": {**target, "fuzz": fuzz}}, "vectors": vectors},
    }
    return project.write(tree | files | ({MODEL_FILE: model} if model else {}))


def results(project, *arguments, **options):
    return drift_of(plant(project, *arguments, **options))["vectors"]


def statuses(project, *arguments, **options):
    return " ".join(result["status"] for result in results(project, *arguments, **options))


def get(path="/", **expected):
    return {"request": f"GET {path}", **expected}

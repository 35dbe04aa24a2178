import pytest

from goldguard.core.errors import InputError
from goldguard.golden.authoring.scaffold import scaffold
from goldguard.golden.contracts.checking import breaches
from goldguard.golden.contracts.files import contracts_in
from tests.scenarios.support import MODEL_FILE, SERVE, get, plant, replying, results, statuses
from tests.support.scratch import FEATURE

FILE = f"{FEATURE}/contracts/api.yaml"
CONTRACT = """openapi: 3.0.3
servers: [{url: "https://{host}/{version}", variables: {version: {default: v1}}}]
paths:
  /items:
    post:
      requestBody:
        required: true
        content: {application/json: {example: {name: $5 Milk}}}
      responses:
        201: {$ref: "#/components/responses/Item"}
        4XX: {content: {application/json: {schema: {required: [error]}}}}
  /items/{id}:
    get:
      responses:
        "200": {$ref: "#/components/responses/Item"}
  /items/all:
    get:
      responses:
        "200": {content: {text/csv: {schema: {type: integer}}}}
components:
  responses:
    Item: {content: {application/json: {schema: {$ref: "parts/item.json"}}}}
"""
ITEM = {
    "required": ["id"],
    "properties": {
        "id": {"type": "integer"},
        "name": {"type": "string", "nullable": True},
        "on": {"format": "date"},
    },
}
FILES = {
    FILE: CONTRACT,
    f"{FEATURE}/contracts/parts/item.json": ITEM,
    f"{FEATURE}/contracts/cli.yaml": "a: 1",
}


def broken_at(project, request_line, status, value, **more):
    reply = {
        "request": request_line,
        "status": status,
        "value": value,
        "headers": {"content-type": "application/json"},
    }
    return [breach["path"] for breach in breaches(project.root, [FILE], reply | more)]


@pytest.mark.parametrize(
    ("request_line", "status", "value", "paths"),
    [
        ("POST /items", 201, {"id": 1, "name": None}, []),
        ("POST /v1/items/", 200, {"id": 1}, ["status"]),
        ("POST /items?x=1", 201, {"id": "1", "on": "soon"}, ["$.id", "$.on"]),
        ("POST /items", 422, {}, ["$"]),
        ("POST /items", 500, {}, []),
        ("GET /items/a%2Fb", 200, {}, ["$"]),
        ("GET /items/1/parts", 200, {}, []),
        ("PUT /items", 200, {}, []),
    ],
)
def test_a_reply_is_held_to_its_operation(project, request_line, status, value, paths):
    assert broken_at(project.write(FILES), request_line, status, value) == paths


def test_a_body_that_is_not_json_is_right_only_where_its_type_is_listed(project):
    csv = {"is_json": False, "stdout": "a,b", "headers": {"content-type": "text/csv"}}
    assert broken_at(project.write(FILES), "GET /items/all", 200, "a,b", **csv) == []
    assert broken_at(project, "GET /items/1", 200, "a,b", **csv) == ["$"]


@pytest.mark.parametrize(
    "contract",
    [
        {
            "openapi": "3.1.0",
            "paths": {"/": {"get": {"responses": {"200": {"content": {"*/*": {"schema": {"const": 2}}}}}}}},
        },
        {"swagger": "2.0", "paths": {"/": {"get": {"responses": {"default": {"schema": {"enum": [2]}}}}}}},
    ],
)
def test_other_versions_are_read(project, contract):
    project.write({FILE: contract})
    assert [broken_at(project, "GET /", 200, value) for value in (1, 2)] == [["$"], []]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("parts/item.json", "https://schemas.example/item", 22),
        ("responses/Item", "responses/Iten", 10),
        ("{required: [error]}", "{type: int}", 11),
    ],
)
def test_a_contract_that_cannot_be_used_says_where(project, old, new, line):
    project.write(FILES | {FILE: CONTRACT.replace(old, new)})
    with pytest.raises(InputError, match="openapi: false") as refusal:
        [broken_at(project, "POST /items", status, {}) for status in (400, 201)]
    assert refusal.value.line == line


def test_a_breach_fails_a_step_that_says_nothing_unless_the_check_is_off(project):
    files, steps = FILES | replying('200, {"id": path}'), [get("/other"), get("/items/1")]
    [result] = results(project, files, steps)
    assert (result["status"], result["match"], result["failed_step"]) == ("FAIL", "contract_mismatch", 2)
    assert statuses(project, files, steps, target=SERVE | {"openapi": False}) == "PASS"


def test_scaffold_drafts_steps_from_the_examples_once(project):
    with plant(project, FILES).workspace() as workspace:
        drafts, again = scaffold(workspace).drafts, scaffold(workspace).drafts
    add = {"request": "POST /v1/items", "input": {"name": "$$5 Milk"}, "status": 201}
    output = {"output": {"$contains": {"id": "$item", "name": "$$5 Milk"}}}
    read = get("/v1/items/$item", status=200, output={"$contains": {"name": "$$5 Milk"}})
    assert ([draft["steps"] for draft in drafts], again) == ([[add | output], [add | output, read]], [])
    assert "class Model" in project.read(MODEL_FILE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_contract_is_found_however_it_was_saved(project, encoding):
    plant(project, {FILE: CONTRACT.replace("\n", "\r\n").encode(encoding), f"{FILE}.yml": "# openapi: 3"})
    assert contracts_in(project.feature()) == [FILE]

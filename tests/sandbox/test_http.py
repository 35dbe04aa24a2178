import pytest

from tests.sandbox.fixtures import CALLER, USERS, judged, paths

ANY_METHOD = {"host": "api.shop.test", "path": "/users"}
URL = "http://api.shop.test/users"


def calling(project, code, routes, calls=None, **options):
    fixture = {"http_routes.json": routes} | ({} if calls is None else {"http_expected_calls.json": calls})
    return judged(project, CALLER + code, fixture, **options)


def test_every_method_is_served_by_base_url_and_both_proxies(project):
    methods = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PROPFIND"]
    urls = ["/users", URL, "https://API.shop.test:443/users"]
    code = f"for m in {methods}:\n for u in {urls}: assert call(m, u).status == 200"
    calls = [{"method": method.lower(), **ANY_METHOD} for method in methods for _ in urls]
    assert paths(calling(project, code, [ANY_METHOD], calls)) == []


CASES = {
    "not-made": ("", [{"path": "/users"}], ["http[0]"]),
    "one-too-many": (f"call('GET', {URL!r})", [], ["http[0]"]),
    "order": (
        "call('PUT', '/users'); call('GET', '/users')",
        [{"method": "GET"}, {"method": "PUT"}],
        ["http[0].method", "http[1].method"],
    ),
    "unordered": (
        "call('PUT', '/users'); call('GET', '/users')",
        {"$unordered": [{"path": "/users"}, {"method": "PUT"}]},
        [],
    ),
    "scheme": (f"call('GET', {URL!r})", [{"url": "https://api.shop.test/users"}], ["http[0].url"]),
    "query-spelling": ("call('GET', '/users?b=x+y&a=1')", [{"path": "/users?a=1&b=x%20y"}], []),
    "query-unexpected": ("call('GET', '/users?a=1')", [{"path": "/users"}], ["http[0].path"]),
    "query-key": (
        "call('GET', '/users?a=1&t=x&t=y&page=3')",
        [{"path": "/users", "query": {"a": 1, "t": ["x", "y"], "page": 2}}],
        ["http[0].query.page"],
    ),
    "headers": (
        "call('GET', '/users', Authorization='Bearer 1', Cookie='c')",
        [{"headers": {"AUTHORIZATION": {"$regex": "^Bearer "}, "Cookie": None, "Token": "t"}}],
        ["http[0].headers.cookie", "http[0].headers.token"],
    ),
    "json-body": (
        """call('POST', '/users', b'{"n": [1, 3], "id": "x"}')""",
        [{"body": {"id": {"$any": "string"}, "n": [1, 2]}}],
        ["http[0].body.n[1]"],
    ),
    "form-body": ("call('POST', '/users', b'a=1&b=%C3%A9')", [{"body": {"b": "é", "a": "1"}}], []),
    "chunked-body": ("call('POST', '/users', iter([b'ab', b'c']))", [{"body": "abc"}], []),
    "no-body": ("call('GET', '/users')", [{"body": ""}], []),
    "binary-body": (r"call('POST', '/users', b'\xff')", [{"body": "\ufffd"}], ["http[0].body"]),
}


@pytest.mark.parametrize(("code", "calls", "differing"), CASES.values(), ids=CASES)
def test_calls_are_compared_on_the_keys_given(project, code, calls, differing):
    assert paths(calling(project, code, [ANY_METHOD], calls)) == differing


@pytest.mark.parametrize(
    "code",
    [
        "call('DELETE', '/users')",
        "call('GET', 'https://other.test/users')",
        "urllib.request.urlopen(%r)" % (URL + "/1"),
    ],
)
def test_a_call_without_a_route_fails(project, code):
    result = calling(project, code, [USERS])
    assert (paths(result), result["match"]) == (["http[0]"], "unrouted_call")


def test_equal_routes_answer_in_turn_and_the_closest_route_wins(project):
    routes = [
        {"path": "/job", "status": 503},
        {"path": "/job", "status": 202},
        {"path": "/job?id=2", "status": 404},
        {"path": "/job", "request_body": {"$contains": "stop"}, "status": 204},
        {"path": "/job", "request_headers": {"Token": "t"}, "status": 201},
    ]
    answer = """[call('GET', u).status for u in ('/job', '/job?id=2', '/job?id=1', '/job')] + [
        call('PUT', '/job', b'stop it').status, call('GET', '/job', Token='t').status]"""
    assert paths(calling(project, "", routes, answer=answer, output=[503, 404, 202, 202, 204, 201])) == []


def test_replies_are_json_text_or_a_file(project):
    routes = [
        {"path": "/json", "response": "é"},
        {"Path": "/text", "response": "é", "headers": {"Content-Type": "text/plain"}, "description": "CSV"},
        {"path": "/file", "response_file": "responses/logo.png"},
        {"path": "/moved", "status": 302, "headers": {"Location": "https://cdn.test/text"}},
    ]
    answer = "[call('GET', u).read().hex() for u in ('/json', '/text', '/file', '/moved')]"
    fixture = {"http_routes.json": routes, "responses/logo.png": b"\x89\0"}
    output = [b'"\\u00e9"'.hex(), "c3a9", "8900", "c3a9"]
    assert paths(judged(project, CALLER, fixture, answer=answer, output=output)) == []


def test_many_calls_at_once_are_all_recorded(project):
    code = """from concurrent.futures import ThreadPoolExecutor
list(ThreadPoolExecutor(100).map(lambda n: call('GET', f'/users?n={n}').read(), range(150)))"""
    calls = {"$unordered": [{"query": {"n": number}} for number in range(150)]}
    assert paths(calling(project, code, [USERS], calls)) == []


def sending(request):
    port = "int(os.environ['BASE_URL'].rpartition(':')[2])"
    return f"import socket\nsocket.create_connection(('127.0.0.1', {port})).sendall({request!r})"


def test_a_call_sent_just_before_the_end_counts(project):
    assert paths(calling(project, sending(b"GET /users HTTP/1.0\r\n\r\n"), [{"path": "/users"}], [])) == [
        "http[0]"
    ]


@pytest.mark.parametrize(
    "request_bytes", [b"HELO mail\r\n", b"POST /users HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"]
)
def test_a_call_that_cannot_be_read_is_never_a_pass(project, request_bytes):
    result = calling(project, sending(request_bytes), [USERS], [])
    assert (result["status"], result["match"]) == ("ERROR", "sandbox_error")

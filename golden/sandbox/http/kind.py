"""A server and proxy that answers a run's calls from the fixture's routes. Only such a run loads it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from goldguard.golden.comparison.values import NOTHING, Finding, Tolerance
from goldguard.golden.model.records import Difference, State, Vector
from goldguard.golden.sandbox.http.calls import (
    ExpectedCalls,
    calls_like,
    compare_calls,
    described,
    read_expected_calls,
)
from goldguard.golden.sandbox.http.routes import RESPONSES, Route, read_routes
from goldguard.golden.sandbox.network import OWN_HOST
from goldguard.golden.sandbox.protocol import Kind, Sandbox, unstated

ROUTES, EXPECTED_CALLS = "http_routes.json", "http_expected_calls.json"
UNROUTED = "unrouted_call"
NOT_INTERCEPTED = (
    "This may be the sandbox's doing: it cannot intercept a client that ignores the proxy variables. "
    "Make the client use HTTPS_PROXY or BASE_URL."
)
_NO_CALL = (
    "No route of the fixture was called. If none should be, write [] into its http_expected_calls.json. "
    + NOT_INTERCEPTED
)
_TRUST_VARIABLES = """SSL_CERT_FILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO
    AWS_CA_BUNDLE HTTPLIB2_CA_CERTS""".split()
_NODE_REDIRECT = Path(__file__).resolve().with_name("node_redirect.cjs")


@dataclass
class Http(Kind):
    """The replies that a run gets and, if the fixture states them, the calls that it must make."""

    name = "http"
    aliases = ("https",)
    entries = (ROUTES, EXPECTED_CALLS, RESPONSES)
    skeleton: ClassVar = {ROUTES: "[]\n"}
    listens = True

    routes: list[Route] = field(default_factory=list)
    expected_calls: ExpectedCalls | None = None

    def prepare(self, entries: Mapping[str, Path], template: Path) -> None:
        if ROUTES in entries:
            self.routes = read_routes(entries[ROUTES])
        if EXPECTED_CALLS in entries:
            self.expected_calls = read_expected_calls(entries[EXPECTED_CALLS])

    def start(self, sandbox: Sandbox) -> None:
        from goldguard.golden.sandbox.http.authority import new_authority
        from goldguard.golden.sandbox.http.server import FixtureServer

        authority, certificate = sandbox.shared(new_authority), sandbox.folder / "ca.pem"
        certificate.write_bytes(authority.certificate)
        server = sandbox.cleanup.enter_context(FixtureServer(self.routes, authority, sandbox.network))
        sandbox.state |= {"calls": server.calls, "complaints": server.complaints}
        redirect = f"--require {json.dumps(str(_NODE_REDIRECT), ensure_ascii=False)}"
        sandbox.env |= dict.fromkeys(_TRUST_VARIABLES, str(certificate)) | {
            "BASE_URL": f"http://{OWN_HOST}:{sandbox.network.port}",
            "GOLDGUARD_FIXTURE_PORT": str(sandbox.network.port),
            "NODE_OPTIONS": f"{sandbox.env.get('NODE_OPTIONS', '')} {redirect}".strip(),
        }

    def capture(self, sandbox: Sandbox, vector: Vector) -> None:
        """Nothing is left to do, since the server adds each call to the state as it comes."""

    def compare(self, vector: Vector, state: State, golden: State, tolerance: Tolerance) -> Iterator[Finding]:
        if (calls := state.get("calls")) is None:
            return
        unrouted = [
            Difference(path=f"http[{at}]", expected="a call that has a route", actual=described(call))
            for at, call in enumerate(calls)
            if not call["routed"]
        ]
        if unrouted:
            yield Finding("FAIL", 1.0, UNROUTED, "", unrouted)
        if self.expected_calls or "calls" in golden:
            comparison = compare_calls(self.expected_calls or calls_like(golden["calls"]), calls, tolerance)
            reason = "" if calls else f"No call reached the fixture server. {NOT_INTERCEPTED}"
            yield Finding.of(comparison, reason)
        elif self.routes and not calls:
            missing = Difference(path="http", expected="a call to one of the routes", actual=NOTHING)
            yield from unstated(_NO_CALL, [missing])

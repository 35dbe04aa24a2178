import contextlib
import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from tests.confinement.support import was_reached
from tests.sandbox.fixtures import CALLER, IN_FS, TABLE, USERS, judged, paths, sandboxed
from tests.support.oracle import drift_of
from tests.support.scratch import FEATURE
from tests.support.tools import needs

ALL_KINDS = {"fs/a": "", "schema.sql": TABLE, "http_routes.json": [USERS]}
GET = CALLER + "assert call('GET', 'https://api.shop.test/users').status == 200\n"


def allows_namespaces():
    return sys.platform == "linux" and subprocess.call("unshare -Urn true 2>/dev/null", shell=True) == 0


with_namespaces = pytest.mark.skipif(not allows_namespaces(), reason="the system allows no network namespace")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def connecting(listener):
    return f"import socket\nsocket.create_connection({listener.getsockname()!r})\n"


@with_namespaces
@pytest.mark.parametrize("fixture", [{"fs/a": ""}, ALL_KINDS], ids=["files", "http"])
def test_a_client_that_ignores_the_proxy_reaches_nothing_and_is_told_why(project, listener, fixture):
    result = judged(project, connecting(listener), fixture)
    assert not was_reached(listener)
    assert (result["status"], result["isolation"]) == ("ERROR", "network namespace")
    assert "the sandbox's doing" in result["reason"]


@with_namespaces
@needs("setpriv")
def test_the_namespace_needs_no_privilege(project, listener):
    sandboxed(project, GET + connecting(listener), ALL_KINDS)
    unprivileged = "setpriv --bounding-set -sys_admin,-net_admin " * (os.geteuid() == 0)
    printed = project.shell(f"{unprivileged}goldguard drift")
    assert "ConnectionRefusedError" in printed
    assert "sandbox isolation: network namespace" in printed
    assert not was_reached(listener)


@with_namespaces
def test_where_the_system_allows_no_namespace_a_filter_holds(project, listener):
    sandboxed(project, GET + connecting(listener), ALL_KINDS)
    # The limit is that of the user namespace made here, and ends with it.
    printed = project.shell(
        "unshare -Ur sh -ec 'echo 0 > /proc/sys/user/max_net_namespaces; goldguard drift'"
    )
    assert "ConnectionRefusedError" in printed
    assert "network filter (goldguard could not get a network namespace" in printed
    assert not was_reached(listener)


@with_namespaces
def test_a_unix_socket_is_out_of_reach_until_it_is_opened(project):
    code = "import socket\nsocket.socket(socket.AF_UNIX).connect('db.sock')\n"
    with socket.socket(socket.AF_UNIX) as listener, contextlib.chdir(project.root):
        listener.bind("db.sock")
        listener.listen()
        listener.setblocking(False)
        assert "confinement_allow" in judged(project, code, {"fs/a": ""})["reason"]
        assert not was_reached(listener)
        judged(project, code, {"fs/a": ""}, settings={"confinement_allow": "db.sock"})
        assert was_reached(listener)


def test_without_a_namespace_only_the_proxy_holds(project, listener, monkeypatch):
    monkeypatch.setenv("GOLDGUARD_ISOLATION", "proxy")
    drift = drift_of(sandboxed(project, GET + connecting(listener), ALL_KINDS))
    assert (drift["verdict"], drift["isolation"]) == ("PASS", ["proxy only (GOLDGUARD_ISOLATION is proxy)"])
    assert was_reached(listener)
    assert "proxy only" in project.read(drift["report"])


@pytest.mark.parametrize("isolation", ["auto", "proxy"])
def test_the_server_never_forwards(project, listener, monkeypatch, isolation):
    monkeypatch.setenv("GOLDGUARD_ISOLATION", isolation)
    port = listener.getsockname()[1]
    code = CALLER + f"for scheme in 'http', 'https': call('GET', scheme + '://127.0.0.1:{port}/users')"
    assert paths(judged(project, code, ALL_KINDS)) == ["http[0]", "http[1]"]
    assert not was_reached(listener)


@pytest.mark.parametrize("isolation", ["auto", "proxy"])
@pytest.mark.parametrize(
    "fixture", [{"fs/a": ""}, ALL_KINDS | {"http_expected_calls.json": []}], ids=["files", "all"]
)
def test_real_services_are_not_inherited(project, monkeypatch, fixture, isolation):
    monkeypatch.setenv("GOLDGUARD_ISOLATION", isolation)
    for name in (
        "DATABASE_URL",
        "BASE_URL",
        "https_proxy",
        "HTTP_PROXY",
        "ALL_PROXY",
        "no_proxy",
        "ftp_proxy",
    ):
        monkeypatch.setenv(name, "the-real-one")
    answer = "[name for name, value in os.environ.items() if value == 'the-real-one']"
    assert paths(judged(project, "", fixture, answer=answer, output=[])) == []


def test_a_missing_program_is_named(project):
    result = judged(project, "", ALL_KINDS, settings={"real_cmd": "no-such-program"})
    assert result["reason"] == "The code could not start 'no-such-program': No such file or directory."


def test_keep_leaves_only_failed_sandboxes_and_no_key(project, temporary):
    sandboxed(project, GET + IN_FS + "open('o', 'w').write(str(x))", ALL_KINDS | {"fs_expected/o": "1"})
    vectors = [{"id": f"v{number}", "input": number, "fixture": "f"} for number in (1, 2)]
    printed = project.write({f"{FEATURE}/vectors.yaml": {"vectors": vectors}}).goldguard("drift --keep").out
    [kept] = temporary.glob("*/*")
    assert (kept / "fs/o").read_text() == "2"
    assert str(kept) in printed
    for path in [*kept.rglob("*"), *project.root.rglob("*")]:
        assert path.is_dir() or b"PRIVATE KEY" not in path.read_bytes()


def test_a_time_out_leaves_no_sandbox(project, temporary):
    result = judged(project, "import time; time.sleep(60)", ALL_KINDS, settings={"timeout": 0.3})
    assert "timed out" in result["reason"]
    assert os.listdir(temporary) == []


@pytest.mark.parametrize("options", [[], ["--keep"]])
def test_an_interrupt_leaves_no_sandbox(project, temporary, options):
    sandboxed(project, "open('started', 'w'); import time; time.sleep(60)", ALL_KINDS)
    with subprocess.Popen(
        ["goldguard", "drift", *options], cwd=project.root, stderr=subprocess.PIPE
    ) as process:
        while not (project.root / "started").exists() and process.poll() is None:
            time.sleep(0.02)
        assert os.listdir(temporary)
        # SIGTERM takes the same way as Ctrl-C, which a CI runner may start us with ignored.
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 130
    assert os.listdir(temporary) == []


def test_what_a_fixture_does_not_need_is_not_loaded(project):
    sandboxed(project, "", {"fs/a": ""})
    imports = project.run(sys.executable, "-X", "importtime", "-m", "goldguard", "drift", status=0).err
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "goldguard.golden.sandbox.sandboxes" in loaded
    assert loaded.isdisjoint({"trustme", "sqlite3", "http.server"})

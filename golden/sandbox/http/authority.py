"""A throw-away certificate authority. Its key is only ever in this process's memory."""

import ssl
import threading
from contextlib import ExitStack, suppress

import trustme

# No client takes this for its host, so a name that fits no certificate fails in the client's own check.
_NAMELESS = "sandbox.invalid"
_MAX_HOSTS = 1000


class Authority:
    """The issuer of the fixture server's certificates."""

    def __init__(self) -> None:
        self._ca = trustme.CA(organization_name="goldguard sandbox")
        self._contexts: dict[str, ssl.SSLContext] = {}
        self._lock = threading.Lock()

    @property
    def certificate(self) -> bytes:
        return self._ca.cert_pem.bytes()

    def context(self, host: str) -> ssl.SSLContext:
        """A context that serves as `host`, unless the client names another one in its greeting."""
        with suppress(ValueError):
            return self._serving(host)
        return self._serving(_NAMELESS)

    def _serving(self, host: str) -> ssl.SSLContext:
        with self._lock:
            if len(self._contexts) > _MAX_HOSTS:
                self._contexts.clear()
            if host not in self._contexts:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.set_alpn_protocols(["http/1.1"])
                context.sni_callback = self._switch
                self._ca.issue_cert(host or _NAMELESS).configure_cert(context)
                self._contexts[host] = context
            return self._contexts[host]

    def _switch(self, connection: ssl.SSLSocket | ssl.SSLObject, name: str | None, _: object) -> None:
        if name:
            connection.context = self.context(name)


def new_authority(_: ExitStack) -> Authority:
    return Authority()

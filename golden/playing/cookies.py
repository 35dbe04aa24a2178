"""The cookies of one scenario. The stdlib's jar is slow to load, so this is loaded with the first cookie."""

from email.message import Message
from http.cookiejar import CookieJar
from types import SimpleNamespace
from typing import Any
from urllib.request import Request


class Cookies:
    """A jar that takes the service for a secure site, so that cookies marked Secure are kept."""

    def __init__(self) -> None:
        self._jar = CookieJar()

    def keep(self, address: str, set_cookies: list[str]) -> None:
        headers = Message()
        for line in set_cookies:
            # A service may name the domain that it has in production.
            attributes = (part for part in line.split(";") if not part.strip().lower().startswith("domain="))
            headers["Set-Cookie"] = ";".join([line.partition(";")[0], *list(attributes)[1:]])
        reply: Any = SimpleNamespace(info=lambda: headers)
        self._jar.extract_cookies(reply, _request(address))

    def header_for(self, address: str) -> str | None:
        self._jar.add_cookie_header(request := _request(address))
        return request.get_header("Cookie")


def _request(address: str) -> Request:
    return Request(f"https://127.0.0.1{address}")

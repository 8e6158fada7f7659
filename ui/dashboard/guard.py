"""Admits only the person who started the dashboard, and keeps their browser from contacting anyone else."""

import base64
import ipaddress
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from fastapi.requests import HTTPConnection
from fastapi.responses import PlainTextResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost")
# Gradio fetches whatever address follows these, on the server's side.
_FETCHING_ROUTES = ("/proxy=", "/file=http", "/file/http")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
}
_secret = partial(secrets.token_urlsafe, 24)


@dataclass
class Keys:
    """One launch's secrets. `ticket` is a token that works once, since other users can read a browser's arguments."""

    password: str | None = None
    token: str = field(default_factory=_secret)
    ticket: str | None = field(default_factory=_secret)


class Guard:
    """Loopback admits every local user, so each request needs the launch's token, in its address or as a cookie."""

    def __init__(self, app: ASGIApp, keys: Keys, host: str, port: int) -> None:
        self._app, self._keys, self._host, self._cookie = app, keys, host.lower(), f"ablatory-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            return await refusal(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if "token" in request.query_params:
                    secure = "; Secure" * (scope["scheme"] == "https")
                    cookie = f"{self._cookie}={self._keys.token}; HttpOnly; SameSite=Strict; Path=/{secure}"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        host = request.headers.get("host", "")
        own = f"{request.scope['scheme']}://{host}"
        if not self._is_ours(host.partition(":")[0].lower()) or request.headers.get("origin", own) != own:
            return PlainTextResponse("This address is not served.", 400)
        if self._keys.password and not _matches(_password_of(request), self._keys.password):
            challenge = {"WWW-Authenticate": 'Basic realm="Ablatory", charset="UTF-8"'}
            return PlainTextResponse("Give the dashboard's password, with any user name.", 401, challenge)
        if not self._has_token(request):
            return PlainTextResponse("Open the address that `ablatory serve` printed, with its token.", 401)
        if any(route in request.scope["path"].lower() for route in _FETCHING_ROUTES):
            return PlainTextResponse("The dashboard fetches nothing from elsewhere.", 403)
        return None

    def _is_ours(self, name: str) -> bool:
        if self._host in LOOPBACK:
            return name in LOOPBACK
        # Another site can point a name of its own at this machine, and cannot do that with a number.
        with suppress(ValueError):
            return bool(ipaddress.IPv4Address(name))
        return name in (*LOOPBACK, self._host, socket.gethostname().lower())

    def _has_token(self, request: HTTPConnection) -> bool:
        keys, given = self._keys, request.query_params.get("token", "")
        if keys.ticket and _matches(given, keys.ticket):
            keys.ticket = None
            return True
        return _matches(given, keys.token) or _matches(request.cookies.get(self._cookie, ""), keys.token)


def _matches(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(), secret.encode())


def _password_of(request: HTTPConnection) -> str:
    with suppress(ValueError):
        return base64.b64decode(request.headers.get("authorization", "").partition(" ")[2]).decode().partition(":")[2]
    return ""

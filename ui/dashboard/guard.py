"""Admits only the person who started the dashboard, and keeps their browser from contacting anyone else."""

import secrets

from fastapi.requests import HTTPConnection
from fastapi.responses import PlainTextResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = ("127.0.0.1", "localhost")
# Gradio fetches whatever address follows these, on the server's side.
_FETCHING_ROUTES = ("/proxy=", "/file=http", "/file/http")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
}


class Guard:
    """Loopback admits every local user, so each request needs the launch's token, in its address or as a cookie."""

    def __init__(self, app: ASGIApp, token: str, cookie: str) -> None:
        self._app, self._token, self._cookie = app, token, cookie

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
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; HttpOnly; SameSite=Strict; Path=/")
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        host = request.headers.get("host", "")
        own = f"http://{host}"
        if host.partition(":")[0] not in _LOOPBACK or request.headers.get("origin", own) != own:
            return PlainTextResponse("This address is not served.", 400)
        offered = request.query_params.get("token") or request.cookies.get(self._cookie, "")
        if not secrets.compare_digest(offered.encode(), self._token.encode()):
            return PlainTextResponse("Open the address that `ablatory serve` printed, with its token.", 401)
        if any(route in request.scope["path"].lower() for route in _FETCHING_ROUTES):
            return PlainTextResponse("The dashboard fetches nothing from elsewhere.", 403)
        return None

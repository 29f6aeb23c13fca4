"""How many visitors are connected."""

from starlette.types import ASGIApp, Receive, Scope, Send


class Headcount:
    """Middleware. Each visitor holds one websocket."""

    visitors = 0

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_visitor = scope["type"] == "websocket"
        Headcount.visitors += is_visitor
        try:
            await self._app(scope, receive, send)
        finally:
            Headcount.visitors -= is_visitor

"""Streamlit's scripts and fonts, compressed once and served from memory.

A new browser asks for some sixty of them. Read from disk each time, they cost the server several
times what the screen does, and the network 8 MB.
"""

import asyncio
import gzip

from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CAPACITY = 16 << 20  # bytes


class CompressedStaticFiles:
    """Middleware. It keeps only what Streamlit marks as never changing."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._kept: LRUCache = LRUCache(_CAPACITY, lambda response: len(response.body))
        self._turn = asyncio.Lock()  # a class waits for one compression

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = None
        if _wants_a_whole_static_file(scope):
            response = self._kept.get(scope["path"]) or await self._prepare(scope, receive)
        await (response or self._app)(scope, receive, send)

    async def _prepare(self, scope: Scope, receive: Receive) -> Response | None:
        messages: list[Message] = []

        async def note(message: Message) -> None:
            messages.append(message)

        async with self._turn:
            if scope["path"] not in self._kept:
                await self._app(dict(scope), receive, note)
                given = Headers(raw=messages[0]["headers"])
                if messages[0]["status"] != 200 or "immutable" not in given.get(
                    "cache-control", ""
                ):
                    return None
                body = b"".join(message["body"] for message in messages[1:])
                headers = {name: given[name] for name in ("content-type", "cache-control")}
                headers |= {"content-encoding": "gzip", "vary": "Accept-Encoding"}
                packed = await asyncio.to_thread(gzip.compress, body, 4)
                self._kept[scope["path"]] = Response(packed, headers=headers)
            return self._kept[scope["path"]]


def _wants_a_whole_static_file(scope: Scope) -> bool:
    if scope.get("method") != "GET" or "/static/" not in scope["path"]:
        return False
    headers = Headers(scope=scope)
    return "gzip" in headers.get("accept-encoding", "") and "range" not in headers

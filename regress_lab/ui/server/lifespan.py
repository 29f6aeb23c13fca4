"""What the server does before its first visitor, and how many it has."""

import asyncio
import contextlib
import importlib
import pkgutil
from collections.abc import AsyncIterator

import streamlit as st
from starlette.types import ASGIApp, Receive, Scope, Send

from regress_lab import ui


@contextlib.asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # Only now are a host's secrets in the environment, where imports look for the limits.
    from regress_lab.ui.server import internals, process
    from regress_lab.ui.visitor.tabs import keep_seconds

    for module in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}."):
        importlib.import_module(module.name)  # or a class would wait for it together
    process.tune()
    cleaning = asyncio.create_task(process.clean_up_forever(keep_seconds()))
    if not st.get_option("server.headless"):
        internals.open_browser()
    yield
    cleaning.cancel()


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

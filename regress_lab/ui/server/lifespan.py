"""What the server does before its first visitor, and beside them."""

import asyncio
import contextlib
import importlib
import pkgutil
from collections.abc import AsyncIterator

import streamlit as st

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

"""Release what departed visitors leave behind."""

import asyncio

import streamlit as st

from regress_lab.ui.server import internals, memory
from regress_lab.ui.visitor.files import UPLOADS
from regress_lab.ui.visitor.tabs import TABS, make_room


async def clean_up_forever(keep: float) -> None:
    """`keep` is the seconds for which files wait for their tab."""
    while True:
        await asyncio.sleep(max(1, st.get_option("server.disconnectedSessionTTL") / 4))
        released = internals.close_expired_sessions() + TABS.clear_away(keep)
        if released or UPLOADS:
            memory.hand_back()
        make_room()

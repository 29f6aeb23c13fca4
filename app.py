"""Regress Lab. Run it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from regress_lab.ui.server.headcount import Headcount
from regress_lab.ui.server.lifespan import lifespan
from regress_lab.ui.server.static_files import CompressedStaticFiles


def main() -> None:
    # Not at the top: the pages need the host's secrets and Streamlit's runtime, which come later.
    from regress_lab.ui.router import route

    route()


if __name__ == "__main__":  # as AppTest runs it, with no server
    main()
else:
    app = st.App(
        main,
        lifespan=lifespan,
        middleware=[Middleware(Headcount), Middleware(CompressedStaticFiles)],
    )

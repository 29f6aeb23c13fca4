"""Regress Lab. Run it with `streamlit run app.py`."""

from regress_lab.ui.router import route

route()

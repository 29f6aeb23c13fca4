"""Regress Lab: tables, charts and the dashboard around `regress_core`."""

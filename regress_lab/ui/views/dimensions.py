"""Why neighbours stop being near as the number of variables grows."""

import streamlit as st

from regress_lab.charts.dimensions import dilution_scene, distances_scene
from regress_lab.notation import figures
from regress_lab.studies.dimensions import DIMENSIONS, ROWS, spread_of_distances
from regress_lab.ui.controls.knob import Knob, knob_over_charts
from regress_lab.wording import counted


def many_dimensions() -> None:
    spreads = list(map(spread_of_distances, DIMENSIONS))
    charts = {
        "distances": (distances_scene(spreads), "Distances from a query to the rows"),
        "dilution": (dilution_scene(spreads), "Error against the number of variables"),
    }

    def comment(at: int) -> str:
        return (
            f"With **{counted(DIMENSIONS[at], 'variable')}**, the nearest row lies at "
            f"**{figures(spreads[at].nearness)}** of the distance to the farthest, and k-NN's "
            f"error is {figures(spreads[at].error, 3)}."
        )

    knob_over_charts(Knob("dimensions", "dimensions", list(DIMENSIONS), 2), charts, comment)
    st.caption(
        f"{ROWS} generated rows, spread evenly at random. The target depends on the first "
        "variable alone; the others are noise."
    )

"""Why neighbours stop being near as the number of variables grows."""

import streamlit as st

from regress_lab.charts.dimensions import dilution_scene, distances_scene
from regress_lab.studies.dimensions import DIMENSIONS, ROWS, spread_of_distances
from regress_lab.tables.wording import counted
from regress_lab.ui import address
from regress_lab.ui.cache import SHARED
from regress_lab.ui.live import Cursor, Slider, follow, show_chart
from regress_lab.ui.text import figures


def many_dimensions() -> None:
    def choice() -> address.Choice[int]:
        return address.one_of("dimensions", DIMENSIONS, 2)

    spreads = SHARED.get("dimensions", lambda: list(map(spread_of_distances, DIMENSIONS)))
    scenes = {"distances": distances_scene(spreads), "dilution": dilution_scene(spreads)}
    cursor, slider_slot = Cursor(DIMENSIONS.index(choice().value)), st.container()
    left, right = st.columns(2, gap="medium")
    with left:
        show_chart("distances", scenes["distances"], "Distances from a query to the rows", cursor)
    with right:
        show_chart("dilution", scenes["dilution"], "Error against the number of variables", cursor)
    follow("dimension_frames", scenes, Slider("dimensions"))

    @st.fragment
    def on_release() -> None:
        with slider_slot:
            count = choice().show(st.select_slider, "The number of variables")
        cursor.knob = DIMENSIONS.index(count)
        spread = spreads[cursor.knob]
        st.markdown(
            f"With **{counted(count, 'variable')}**, the nearest row lies at "
            f"**{figures(spread.nearness)}** of the distance to the farthest, and k-NN's error is "
            f"{figures(spread.error, 3)}."
        )
        address.write()

    on_release()
    st.caption(
        f"{ROWS} generated rows, spread evenly at random. The target depends on the first "
        "variable alone; the others are noise."
    )

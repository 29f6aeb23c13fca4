"""A link's settings, shown as widgets."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from regress_lab.player.markup import plain
from regress_lab.ui.visitor.address import edited, update
from regress_lab.views.blocks import Button, Control, Controls
from regress_lab.views.link import Choice

T = TypeVar("T")


def show_choice(
    choice: Choice[T],
    widget: Callable[..., Any],
    label: str,
    *,
    labels: Mapping[Any, str] | None = None,
    resets: Iterable[str] = (),
    then: Callable[[T], None] | None = None,
    **style: Any,
) -> T:
    """Draw the widget. A change forgets the choices that `resets` names, and calls `then`."""
    key = choice.key
    if labels:
        style["format_func"] = labels.__getitem__

    def store() -> None:
        update({key: choice.spell(st.session_state[key])}, forget=resets)
        edited().add(key)
        if then:
            then(st.session_state[key])

    # Echoing a value back would undo a second change that is already on its way.
    if key not in edited() or st.session_state.get(key) != choice.value:
        st.session_state[key] = choice.value
    widget(label, key=key, on_change=store, **choice.limits, **style)
    return choice.value


def show_controls(controls: Controls) -> None:
    """Toggles look best at the end of the row."""
    toggles = [control for control in controls.shown if control.kind == "toggle"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for control in controls.shown:
            if control.kind != "toggle":
                _show(control, width=180 if controls.buttons else 210)
        if controls.options:
            with st.popover("Options", icon=":material/tune:"):
                for control in controls.options:
                    _show(control)
        for button in controls.buttons:
            st.button(
                plain(button.label),
                button.key,
                button.help,
                partial(_press, button),
                icon=f":material/{button.icon}:",
                disabled=button.disabled,
            )
        for control in toggles:
            _show(control)


def _press(button: Button) -> None:
    update({})
    button.press()


def _show(control: Control, width: Any = "stretch") -> None:
    widgets: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
        "list": (
            st.selectbox,
            {"format_func": control.write, "placeholder": "None", "width": width},
        ),
        "segments": (st.segmented_control, {"format_func": control.write, "required": True}),
        "toggle": (st.toggle, {}),
        "number": (st.number_input, {}),
    }
    widget, style = widgets[control.kind]
    style |= {"resets": control.resets, "help": control.help, "disabled": control.disabled}
    show_choice(control.choice, widget, control.label, **style)

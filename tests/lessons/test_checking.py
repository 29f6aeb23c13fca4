import pytest
from hypothesis import given
from hypothesis import strategies as st

from regress_core import InputError
from regress_lab.lessons.checking import Exact, Measure


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (1.7967427, ["1.797", "1,797", "1,8", " 1.80 ", "MSE = 1.7967", "≈1.8"], ["3", "1.7", "0"]),
        (43.799267, ["43.8", "43,80", "44", "43.79"], ["44.14", "44.1", "-43.8"]),
        (0.1353353, ["0.135", ".14", "0,135", "1.35e-1", "13.5%"], ["0.15", "0.61"]),
        (-0.127186, ["-0.127", "−0,13"], ["0.127"]),
        (1234567.8, ["1,234,568", "1.234.568", "1 234 568", "1.23E6"], ["1234", "2e6"]),
        (2.441e-6, ["2.44e-06", "0.0000024"], ["0", "2.44"]),
    ],
)
def test_numbers_count_as_people_type_them(value, right, wrong):
    assert [text for text in right + wrong if Measure(value).accepts(text)] == right


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_what_the_page_prints_is_accepted(value):
    assert Measure(value).accepts(str(Measure(value)))


@pytest.mark.parametrize(
    ("value", "typed"), [(0.6065, "0.6"), (1.7967427, "2"), (0.1353353, "0.1"), (1234567.8, "1e6")]
)
def test_too_few_figures_are_called_close(value, typed):
    with pytest.raises(InputError, match="close"):
        Measure(value).accepts(typed)


def test_rounding_noise_is_zero():
    noise = Measure(3e-29, noise=1e-12)
    assert str(noise) == "0" and noise.accepts("0") and noise.accepts("3e-29")
    assert not noise.accepts("0.001")


def test_a_count_is_exact_but_any_tie_will_do():
    best = Exact(1200, tied=(11, 1200))
    assert all(map(best.accepts, ["1200", "1,200", "1.200", "k=11", "11.0"]))
    assert not any(map(best.accepts, ["1201", "12", "11.2"]))


@pytest.mark.parametrize("text", ["eleven", "1.2.3", "k =", "nan", "1 or 2"])
def test_what_is_no_number_gets_a_way_out(text):
    with pytest.raises(InputError, match="such as"):
        Measure(1).accepts(text)

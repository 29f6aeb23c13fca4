"""A table's smooth: the same from Python, the command line, the page and an exported page."""

import io
import struct
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from regress_lab import InputError, read_table, smooth
from regress_lab.cli import main
from regress_lab.locations import APP_FOLDER
from tests.pages.awkward import awkward_tables
from tests.pages.visit import figures_of, go_to, open_link, text_of, upload

MOTORCYCLE = APP_FOLDER / "sample_data/motorcycle.csv"


@pytest.fixture
def plants(rng):
    dose, site = rng.uniform(1, 10, 240), np.tile(["north", "south"], 120)
    height = np.where(site == "north", 2 * dose, 30 - dose) + rng.normal(size=240) / 2
    height[6] *= 100
    return pd.DataFrame({"dose": dose, "height": height, "site": site})


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def texts_in(svg):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_each_group_gets_its_curve_and_slope(plants):
    result = smooth(plants, "dose", "height", "site", slope=True)
    assert list(result.curve)[:6] == ["site", "dose", "fit", "low", "high", "slope"]
    north, south = (part for _, part in result.curve.groupby("site"))
    assert_allclose(north["fit"], 2 * north["dose"], atol=0.5)
    assert_allclose(south["slope"].median(), -1, atol=0.1)
    assert "240 rows" in result.method and "1 outlying row was" in result.method


def test_the_rows_keep_their_order_and_name_the_typo(plants):
    plants.loc[2, "dose"] = np.nan
    result = smooth(plants, "dose", "height", "site")
    rows = result.rows
    assert rows["row"].tolist() == [1, 2, *range(4, 241)]
    assert rows["row"][rows["discounted"]].tolist() == [7]
    assert_allclose(rows["fit"] + rows["residual"], plants["height"].drop(2))
    assert result.notes == ("Left out 1 row with no value for “dose”.",)


def test_a_small_group_keeps_its_rows_but_gets_no_curve(plants):
    plants.loc[:2, "site"] = "east"
    result = smooth(plants, "dose", "height", "site")
    assert "east" not in set(result.curve["site"]) and "No curve for “east”" in result.notes[0]
    assert result.rows["fit"].isna().sum() == 3 and "east" in texts_in(result.figure())


def test_a_figure_gives_a_slope_over_years_per_year(rng):
    days = pd.date_range("2000-01-01", periods=200, freq="MS")
    frame = pd.DataFrame({"day": days, "level (m)": 40 * np.arange(200) / 12 + rng.random(200)})
    result = smooth(frame, "day", "level", slope=True)
    assert_allclose(result.curve["slope"].median(), 40 / 365.25, rtol=0.01)
    assert {"m per year", "40"} <= set(texts_in(result.figure()))


def test_dates_and_logs_come_back_in_their_own_units(rng):
    days = pd.date_range("2020-01-01", periods=1000)
    frame = pd.DataFrame(
        {"day": days, "fit": np.exp(np.arange(1000) / 200 + rng.random(1000) / 50)}
    )
    result = smooth(frame, "day", "fit", logged=["fit"], slope=True)
    curve = result.curve
    assert curve["day"].isin(days).all() and "fit (2)" in result.rows
    assert_allclose(curve["fit"], np.exp((curve["day"] - days[0]).dt.days / 200), rtol=0.02)
    assert_allclose(curve["slope"], 1 / 200, rtol=0.05)
    assert {"2021", "10", "100"} <= set(texts_in(result.figure()))


def test_a_figure_has_its_size_and_keeps_text_as_typed(plants):
    plants["site"] = plants["site"].map({"north": "_<b>&", "south": r"$\bad$"})
    result = smooth(plants, "dose", "height", "site", prediction=True, slope=True)
    texts = texts_in(result.figure(title="$5 or $6\0", y_label="<script>"))
    assert {"_<b>&", r"$\bad$", "$5 or $6 ", "<script>", "dose"} <= set(texts)
    png = result.figure("png", width=12.7, height=10.16)
    assert struct.unpack(">II", png[16:24]) == (1500, 1200)
    with pytest.raises(InputError, match="5 to 50 cm"):
        result.figure(width=1e5)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (("dose", "weight"), "no column “weight”"),
        (("site", "height"), "“site” does not hold numbers or dates"),
        (("dose", "dose"), "twice"),
        (("dose", "height", "tag"), "240 different values"),
        (("one", "height"), "at least 2 values"),
    ],
)
def test_bad_columns_are_named(plants, columns, message):
    with pytest.raises(InputError, match=message):
        smooth(plants.assign(tag=range(240), one=1), *columns)


def test_the_command_writes_what_python_gives(plants, tmp_path):
    plants["site"] = plants["site"].replace("north", "=1+1")
    plants.to_csv(source := tmp_path / "plants.csv", index=False)
    asked = "smooth", source, "--x", "dose", "--y", "height", "--by", "site"
    files = "--rows", tmp_path / "rows.csv", "--figure", tmp_path / "a.svg", "--title", "Growth"
    result = run(*asked, "--output", "-", *files)
    written, expected = (
        pd.read_csv(io.BytesIO(result.stdout_bytes)),
        smooth(plants, "dose", "height", "site"),
    )
    assert list(written) == ["site", "dose", "fit", "low", "high"] and written["site"][0] == "'=1+1"
    assert_allclose(written.iloc[:, 1:], expected.curve.iloc[:, 1:])
    assert expected.method in result.stderr and len(pd.read_csv(tmp_path / "rows.csv")) == 240
    assert "Growth" in texts_in((tmp_path / "a.svg").read_bytes())
    for wrong, message in (
        (("--output", source), "already an input"),
        (("--figure", tmp_path / "a.jpg"), ".svg, .png or .pdf"),
        (("--output", "-", "--smoothness", "0"), "smoothness is 0"),
    ):
        refused = run(*asked, *wrong)
        assert refused.exit_code and message in refused.output


def test_the_page_and_its_export_follow_the_link(tmp_path):
    table = read_table(MOTORCYCLE)
    expected = smooth(table, *table.frame.columns, smoothness=2, prediction=True, slope=True)
    link = "/smooth?data=motorcycle&smoothness=2&prediction=1&slope=1"
    app = open_link(link)
    assert expected.method in text_of(app) and "Smoother than" in text_of(app)
    assert len(figures_of(app)) == 2 and not app.warning
    assert run("export", link, "--output", tmp_path / "page.html").exit_code == 0
    assert "133 rows, all used for the curve" in (tmp_path / "page.html").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize("name", AWKWARD := awkward_tables())
def test_an_awkward_table_gives_a_chart_or_a_reason(name):
    app = upload(open_link("/data"), AWKWARD[name])
    if not app.error:
        go_to(app, "smooth")
        assert figures_of(app) or "needs" in app.error[0].value

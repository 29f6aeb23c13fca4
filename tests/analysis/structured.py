"""Generated tables whose rows are independent, and others that depend on time or subjects."""

import numpy as np
import pandas as pd

from regress_lab.tables.generators import Recipe
from regress_lab.tables.samples import BUILT_IN
from tests.analysis.tables import bowl


def independent_tables(seed, rows=200):
    rng, frame = np.random.default_rng(seed + 10_000), bowl(rows, seed)
    ratings = pd.DataFrame(rng.integers(1, 6, (rows, 4)), columns=list("pqrs"))
    grid = pd.DataFrame(np.indices((6, 6, 6)).reshape(3, -1).T, columns=list("pqr"))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, rows), "D")
    x, noise = np.linspace(0, 10, rows), rng.normal(size=rows)
    by_kind = frame.assign(kind=np.where(frame.b > 0, "up", "down"))
    age, year, level = rng.integers([20, 1995, 0], [70, 2025, 12], (rows, 3)).T
    effects = rng.normal(0, 2, 12)
    return {
        "shuffled": frame,
        "sorted by a variable": frame.sort_values("b", ignore_index=True),
        "sorted by the target": frame.sort_values("y", ascending=False, ignore_index=True),
        "sorted by a category": by_kind.sort_values("kind", ignore_index=True),
        "with dates": frame.assign(day=days),
        "with unrelated IDs": frame.assign(id=rng.integers(0, rows // 4, rows)),
        "ratings": ratings.assign(y=ratings.sum(axis=1) + noise),
        "a full grid": grid.assign(y=grid.p * grid.q + grid.r + rng.normal(size=len(grid))),
        "a curve at even steps": pd.DataFrame({"x": x, "y": np.sin(x) + noise / 10 ** (seed % 4)}),
        "a generated curve": BUILT_IN["wave"].load(Recipe(rows, seed=seed)).frame,
        "whole numbers": frame.assign(rooms=age, band=age // 10, y=frame.y + 3 * np.sin(age / 6)),
        "a year of make": frame.assign(year=year, y=frame.y + year / 4),
        "sex and region": frame.assign(
            sex=np.where(noise > 0, "F", "M"),
            region=[f"R{each}" for each in level],
            y=frame.y + effects[level] + 2 * (noise > 0),
        ),
        "a few brands": frame.assign(
            brand=[f"b{n % 6}" for n in level], y=frame.y + effects[level % 6]
        ),
        "arranged by an unseen kind": frame.assign(y=frame.y + effects[np.sort(level)] / 2),
        "rounded": frame.round(1),
        "a rounded reading with long tails": readings(seed, rows),
        "years of school": frame.assign(school=level + 6, y=frame.y + level / 2),
        "prices": frame.assign(y=np.exp(frame.b + 1.5 * noise)),
        "claims": frame.assign(y=rng.pareto(1.3, rows) * (rng.random(rows) < 0.4)),
        "heavy noise": frame.assign(y=frame.b + rng.standard_t(2, rows)),
    }


def readings(seed, rows):
    """Equal temperatures have alike targets, since the curve is too wiggly for a rough fit."""
    rng = np.random.default_rng(seed)
    heat = (20 + 4 * rng.standard_t(8, rows)).round(1)
    frame = pd.DataFrame({"heat": heat, "b": rng.random(rows)})
    return frame.assign(y=np.sin(17 * heat) + rng.normal(0, 0.3, rows))


def schools(seed, count=30):
    """Of very different sizes, and known by a number alone."""
    rng = np.random.default_rng(seed)
    school = np.repeat(np.arange(count), rng.geometric(0.1, count) + 1)
    mark = rng.normal(size=len(school))
    y = mark + rng.normal(0, 0.8, count)[school] + rng.normal(size=len(school))
    return pd.DataFrame({"school": 100 + 7 * school, "mark": mark, "y": y})


def hourly(seed, days=30):
    rng, (day, hour) = np.random.default_rng(seed), np.divmod(np.arange(8 * days), 8)
    y = 3 * np.sin(hour / 2) + rng.normal(0, 0.3, len(day)).cumsum() / 2
    return pd.DataFrame({"day": day + 1, "hr": 3 * hour, "y": y + rng.normal(0, 0.3, len(day))})


def censuses(seed, towns=8, times=8):
    rng, (town, time) = np.random.default_rng(seed), np.divmod(np.arange(towns * times), times)
    y = rng.normal(0, 3, towns)[town] + time + rng.normal(0, 0.3, len(town))
    names = np.array([letter * 3 for letter in "abcdefghijkl"])[town]
    return pd.DataFrame({"town": names, "year": 1950 + 10 * time, "y": y})


def visits(seed, subjects=24, each=10):
    rng = np.random.default_rng(seed)
    who = np.repeat(np.arange(subjects), each)
    age, height, level = rng.normal([50, 170, 0], [12, 9, 3], (subjects, 3))[who].T
    dose = rng.uniform(0, 10, len(who))
    y = age / 10 + dose + level + rng.normal(size=len(who))
    return pd.DataFrame(
        {"person": who, "age": age.round(), "height": height.round(1), "dose": dose, "y": y}
    )


def monthly(seed, months=96):
    rng, date = np.random.default_rng(seed), pd.date_range("2010-01-01", periods=months, freq="MS")
    y = np.arange(months) / 10 + 3 * np.cos(np.pi * date.month / 6) + rng.normal(0, 0.5, months)
    return pd.DataFrame({"date": date, "y": y})


def dependent_tables(seed):
    """Each with the split that it calls for."""
    rng, people, series = np.random.default_rng(seed), visits(seed), monthly(seed)
    nameless, date = people.drop(columns="person"), series.date.dt
    near = nameless.drop(columns="dose").assign(weight=rng.normal(70, 9, 24)[people.person])
    near[["age", "height", "weight"]] += rng.normal(0, 0.2, (240, 3))
    walk = rng.normal(size=200).cumsum()
    subjects = {
        "codes": people.assign(person=[f"P{n:02}" for n in people.person]),
        "codes of any name": nameless.assign(unit=[f"U{n}" for n in people.person]),
        "numbers": people,
        "numbers of any name, in order of size": pd.DataFrame(
            {"rat": people.person, "diet": people.person // 12, "week": np.arange(240) % 10}
        ).assign(y=np.sort(rng.normal(0, 9, 24))[people.person] + rng.normal(size=240)),
        "schools of any size": schools(seed),
        "no ID": nameless,
        "no ID, shuffled": nameless.sample(frac=1, random_state=0, ignore_index=True),
        "no ID, one trait": nameless.drop(columns="age"),
        "no ID, measured again": near,
        "no ID, in runs": nameless[["y"]].assign(visit=np.tile(np.arange(10), 24)),
    }
    in_time = {
        "dates": series,
        "shuffled": series.sample(frac=1, random_state=0, ignore_index=True),
        "newest first": series[::-1].reset_index(drop=True),
        "year and month": series[["y"]].assign(year=date.year, month=date.month),
        "named months": series[["y"]].assign(Year=date.year, Month=date.month_name()),
        "serial dates": series.assign(date=(series.date - pd.Timestamp("1899-12-30")).dt.days),
        "forty years": pd.DataFrame(
            {"year": range(1980, 2020), "y": walk[:40] + np.arange(40) / 2}
        ),
        "days counted down": pd.DataFrame({"day": range(200, 0, -1), "y": walk}),
        "a clock with no name": pd.DataFrame({"z": np.arange(200) / 4, "y": walk}),
        "many rows a day": hourly(seed),
        "a few years of many towns": censuses(seed),
        "row order": pd.DataFrame({"a": rng.normal(size=200), "y": walk}),
        "three shops": pd.concat(
            [monthly(seed + n).assign(shop=name) for n, name in enumerate("ABC")], ignore_index=True
        ),
    }
    return {f"subjects: {name}": (each, "group") for name, each in subjects.items()} | {
        f"time: {name}": (each, "time") for name, each in in_time.items()
    }

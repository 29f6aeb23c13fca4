"""Real regression tables, read from the packages that publish them.

Tables of 150 rows or more with a numeric response.
Identifiers and other responses are dropped, then incomplete rows; categories become 0/1 columns.
In alphabetical order, every third table is set aside: no design choice may rest on those.
"""

import io
import subprocess

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from statsmodels.datasets import randhie

from regress_core.checks import Floats

MOST_ROWS = 10_000

# name: (R package, data set, response, columns to drop)
R_TABLES = {
    "ais": ("locfit", "ais", "BFat", "LBM"),
    "ames": ("modeldata", "ames", "Sale_Price", ""),
    "biomass": ("modeldata", "biomass", "HHV", "sample dataset"),
    "boston": ("MASS", "Boston", "medv", "black"),
    "car_prices": ("modeldata", "car_prices", "Price", ""),
    "caschools": ("AER", "CASchools", "read", "district school county math"),
    "check_times": ("modeldata", "check_times", "check_time", "package status"),
    "concrete": ("modeldata", "concrete", "compressive_strength", ""),
    "cps1985": ("AER", "CPS1985", "wage", ""),
    "cpus": ("MASS", "cpus", "perf", "name estperf"),
    "diamonds": ("ggplot2", "diamonds", "price", ""),
    "guns": ("AER", "Guns", "violent", "murder robbery state"),
    "house_prices": ("AER", "HousePrices", "price", ""),
    "meats": ("modeldata", "meats", "fat", "water protein"),
    "mpg": ("ggplot2", "mpg", "hwy", "model cty"),
    "ozone": ("earth", "ozone1", "O3", ""),
    "penguins": ("modeldata", "penguins", "body_mass_g", ""),
    "quakes": ("datasets", "quakes", "stations", ""),
    "sacramento": ("modeldata", "Sacramento", "price", "city zip"),
    "slid": ("carData", "SLID", "wages", ""),
    "teaching": ("AER", "TeachingRatings", "eval", "prof"),
    "seatbelts": ("AER", "USSeatBelts", "fatalities", "state"),
}
PYTHON_TABLES = {
    "diabetes": lambda: (load_diabetes(as_frame=True, scaled=False).frame, "target"),
    "randhie": lambda: (randhie.load_pandas().data, "mdvis"),
}
NAMES = sorted([*R_TABLES, *PYTHON_TABLES])
SET_ASIDE = NAMES[2::3]


def load(name: str) -> tuple[Floats, Floats]:
    """(X, y), shuffled, with at most `MOST_ROWS` rows."""
    frame, response = PYTHON_TABLES[name]() if name in PYTHON_TABLES else _from_r(*R_TABLES[name])
    frame = frame.dropna().sample(frac=1, random_state=0).head(MOST_ROWS)
    X = pd.get_dummies(frame.drop(columns=response))
    return X.to_numpy(np.float64), frame[response].to_numpy(np.float64)


def _from_r(package: str, item: str, response: str, dropped: str) -> tuple[pd.DataFrame, str]:
    return from_r(package, item).drop(columns=dropped.split()), response


def from_r(package: str, item: str, table: str = "x") -> pd.DataFrame:
    """`table` is R code that makes a data frame of the data set `x`."""
    found = f'if (exists("{item}")) {item} else {package}::{item}'
    script = f'data({item}, package="{package}"); x <- {found}; write.csv({table}, row.names=FALSE)'
    csv = subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout
    return pd.read_csv(io.BytesIO(csv), keep_default_na=False, na_values=["NA"])

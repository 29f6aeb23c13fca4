"""Tables at the edge of what can be fitted."""

import numpy as np
import pandas as pd


def awkward_tables():
    rng = np.random.default_rng(0)
    a, b, y = rng.normal(size=(3, 30))
    frames = {
        "two rows": {"a": [1.5, 2.5], "y": [3, 5]},
        "five rows": {"a": a[:5], "b": b[:5], "y": y[:5]},
        "constant column": {"a": a, "same": 4, "y": y},
        "constant target": {"a": a, "b": b, "y": 7},
        "all rows equal": {"a": [1.5] * 9, "b": 2, "y": 3},
        "infinities": {"a": np.where(a > 1, np.inf, a), "b": b, "y": np.where(b > 1, -np.inf, y)},
        "huge variable": {"a": a * 1e300, "b": b, "y": y},
        "huge target": {"a": a, "b": b, "y": y * 1e300},
        "tiny": {"a": a * 1e-300, "b": b * 1e-9, "y": y * 1e-200},
        "offset": {"a": 1.75e12 + np.arange(30) ** 2, "b": 1 + 2e-16 * (b > 0), "y": 1e9 + y},
        "categories": {"a": np.where(a > 0, "hot", "cold"), "b": np.where(b > 0, "x", "z"), "y": y},
        "mixed": {
            "day": pd.date_range("2024-01-01", periods=30),
            "size": np.where(b > 1, np.nan, np.exp(3 * a)),
            "site": rng.choice(["north", "south", "west"], 30),
            "y": np.exp(y),
        },
        "wide": dict(enumerate(rng.normal(size=(60, 12)))),
    }
    return {
        name: (
            f"{name}.csv",
            pd.DataFrame(frame).rename(columns="c{}".format).to_csv(index=False).encode(),
        )
        for name, frame in frames.items()
    }

"""A model as one file: its rows, its settings and what was learned, as plain JSON.

The first line gives the format and a checksum of the second. Nothing in it is ever run.
"""

import hashlib
import json
import re
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, ValidationError

from regress_core import KNN, LWR, InputError
from regress_lab.analysis.candidates import TITLES, VARIANTS, Setting
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.scores import Score
from regress_lab.settings import Reading, Settings
from regress_lab.studies.progress import Watcher, unwatched
from regress_lab.studies.study import Source
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.names import named_column
from regress_lab.tables.table import Style, Table

FORMAT = 1
_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{"regress_lab_model":')
_AGAIN = "Ask for a fresh copy, or save the model again."


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")


class _Column(_Record):
    name: str
    type: Literal["<f8", "<i8", "|b1", "<M8[us]"]
    values: bytes
    texts: list[str] | None = None  # if so, the values are positions among these; -1 is a gap


class _Score(_Record):
    rows: bytes
    raw: bytes
    clusters: bytes | None
    horizons: bytes | None


class _Answer(_Record):
    """What was learned for one question. Its `task` is `Dataset.task`."""

    task: str
    model: str
    scores: dict[str, _Score]
    in_full: _Score
    test: _Score | None
    knob: tuple[float, bool, float, bool] | None  # value, by distance, error and at the edge
    tuning: dict[str, list[float]] | None


class _Saved(_Record):
    name: str
    columns: list[_Column]
    is_test: bytes | None
    reading: Reading
    styles: dict[str, Style]
    settings: Settings
    answers: list[_Answer]


def is_model_file(data: bytes) -> bool:
    return bool(_START.match(data))


def write_model(analysis: Analysis) -> bytes:
    table, settings, every = analysis.table, analysis.dataset.settings, [analysis, *analysis.others]
    if not analysis.dataset.is_split_stated:  # so that new rows still settle which error leads
        settings = replace(settings, split=None, split_column=None)
    # Names, notes and IDs that no model needs stay at home.
    needed = {named_column(name, table.frame.columns) for name, _ in settings.roles}
    needed |= {each.dataset.settings.split_column or "" for each in every} | {
        analysis.dataset.target
    }
    needed |= {name for name, each in table.suggestions.items() if each.role != "ignore"}
    names = [name for name in table.frame.columns if name in needed or name in settings.logged]
    body = (
        _Saved(
            name=table.name,
            columns=[_column(table.frame[name]) for name in names],
            is_test=None if table.is_test is None else table.is_test.tobytes(),
            reading=table.reading,
            styles={name: table.styles[name] for name in names if name in table.styles},
            settings=settings,
            answers=[_answer(each) for each in every],
        )
        .model_dump_json()
        .encode()
    )
    if len(body) > limits().megabytes * MEGABYTE:
        raise InputError(
            f"The model would take {len(body) / MEGABYTE:,.0f} MB, and no file over "
            f"{limits().megabytes:,} MB can be opened. Save it from fewer rows or columns."
        )
    header = {"regress_lab_model": FORMAT, "sha256": hashlib.sha256(body).hexdigest()}
    return b"%s\n%s\n" % (json.dumps(header).encode(), body)


def open_model(data: bytes, watcher: Watcher = unwatched) -> Source:
    """The saved table, with the results that its analysis then need not compute."""
    limits().check_size(len(data))
    if not is_model_file(data):
        raise InputError(
            "This is no Regress Lab model. Make one with “Save model” or --save-model."
        )
    try:
        first, _, body = data.strip().partition(b"\n")
        header = json.loads(first)
        if header["regress_lab_model"] != FORMAT:
            raise InputError("This model was saved by a later Regress Lab. Upgrade to open it.")
        if header["sha256"] != hashlib.sha256(body).hexdigest():
            raise InputError(f"The model's file is cut short or has been changed. {_AGAIN}")
        saved = _Saved.model_validate_json(body)
        source = Source.of_table(_table(saved), saved.settings, watcher)
        analysis = Analysis(source.study(), saved.settings.model)
        datasets = {each.dataset.task: each.dataset for each in (analysis, *analysis.others)}
        known = {each.task: _known(each, datasets[each.task]) for each in saved.answers}
    except InputError:
        raise
    except (ValidationError, ValueError, KeyError, IndexError, TypeError, RecursionError) as error:
        raise InputError(f"The model's file is damaged. {_AGAIN}") from error
    return replace(source, known=known)


def _column(column: pd.Series) -> _Column:
    kind: Any = {"i": "<i8", "b": "|b1", "M": "<M8[us]", "f": "<f8", "u": "<f8"}.get(
        column.dtype.kind
    )
    if kind:
        return _Column(name=column.name, type=kind, values=column.to_numpy(kind).tobytes())
    codes, texts = pd.factorize(column)
    return _Column(name=column.name, type="<i8", values=_packed(codes), texts=list(map(str, texts)))


def _table(saved: _Saved) -> Table:
    columns, size = {}, 0
    for column in saved.columns:
        values = np.frombuffer(column.values, column.type)
        limits().check_shape(len(values), len(saved.columns))
        if column.texts is not None:
            size += int(np.array([*map(len, column.texts), 0])[values].sum())
            limits().check_unpacked(size)
            values = pd.array([*column.texts, None], "str")[values]
        columns[column.name] = values
    frame = pd.DataFrame(columns)
    is_test = saved.is_test and np.frombuffer(saved.is_test, bool).reshape(len(frame))
    return Table(
        frame,
        saved.name,
        is_test=is_test,  # type: ignore[arg-type]
        reading=saved.reading,
        styles=saved.styles,
        saved_splits={rule: by for rule, by, *_ in (json.loads(a.task) for a in saved.answers)},
    )


def _answer(analysis: Analysis) -> _Answer:
    setting, model = analysis.setting, analysis.predictor.fit.model
    by_distance = model.get_params().get("weights") == "distance"
    return _Answer(
        task=analysis.dataset.task,
        model=analysis.model,
        scores={name: _stored(score) for name, score in analysis.verdict.scores.items()},
        in_full=_stored(analysis.in_full(analysis.model)),
        test=_stored(analysis.test) if analysis.test else None,
        knob=(setting.value, by_distance, setting.rmse, setting.at_edge) if setting else None,
        tuning=getattr(model, "tuning_", None),
    )


def _known(answer: _Answer, dataset: Dataset) -> dict[tuple[str, str], Any]:
    """By the keys of an analysis's steps."""
    model = answer.model

    def score(name: str, stored: _Score) -> Score:
        rows, raw = np.frombuffer(stored.rows, "<i8"), np.frombuffer(stored.raw, "<f8")
        clusters, horizons = (
            None if data is None else np.frombuffer(data, kind).reshape(rows.shape)
            for data, kind in ((stored.clusters, "<i8"), (stored.horizons, "<f8"))
        )
        if name not in TITLES or not 0 < len(rows) == len(raw):
            raise ValueError(name)
        return Score.of(dataset, name, rows, raw, clusters, horizons)

    known: dict[tuple[str, str], Any] = {
        ("score", n): score(n, s) for n, s in answer.scores.items()
    }
    known["in full", model], known["tuning", model] = score(model, answer.in_full), answer.tuning
    if answer.test:
        known["test", model] = score(model, answer.test)
    if answer.knob:
        value, by_distance, rmse, at_edge = answer.knob
        variant: KNN | LWR = VARIANTS[model][by_distance]
        tuned = variant.clone(**{variant.knob: int(value) if model == "knn" else value})
        known["setting", model] = Setting(tuned, rmse, at_edge)
    return known


def _stored(score: Score) -> _Score:
    clusters, horizons = (
        None if each is None else _packed(each) for each in (score.clusters, score.horizons)
    )
    return _Score(
        rows=_packed(score.rows), raw=_packed(score.raw), clusters=clusters, horizons=horizons
    )


def _packed(values: np.ndarray) -> bytes:
    return values.astype("<f8" if values.dtype.kind == "f" else "<i8").tobytes()

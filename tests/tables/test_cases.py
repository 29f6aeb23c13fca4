"""Files as people save them, each with its right answer."""

import json
import re
from pathlib import Path

import pytest

from regress_core import InputError
from regress_lab import read_table
from regress_lab.settings import Settings
from regress_lab.tables.build import build_dataset

CASES = Path(__file__).parents[1] / "cases" / "tables"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
REFUSALS = {
    name: refusal
    for name, case in EXPECTED.items()
    if (refusal := case.get("refusal") or case.get("or_refusal"))
}


def says(text, phrase):
    return set(re.findall(r"\w+", phrase.lower())) <= set(re.findall(r"\w+", text.lower()))


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_its_cause(name):
    with pytest.raises(InputError) as refusal:
        read_table(CASES / name)
    assert says(str(refusal.value), REFUSALS[name])


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in REFUSALS])
def test_a_file_gives_its_table(name):
    case, table = EXPECTED[name], read_table(CASES / name)
    frame = table.frame
    if case.get("may_keep_row_labels"):
        assert table.suggestions[frame.columns[0]].role == "ignore"
        frame = frame.iloc[:, 1:]
    assert frame.shape == (case["rows"], len(case["columns"]))
    assert frame.columns.is_unique
    for found, wanted in zip(frame.columns, case["columns"], strict=True):
        assert wanted in (None, found)
    is_rounded = name == "durations_mixed.csv"  # its sum of hours is stated to six places
    for column in case["numeric"]:
        values = frame.iloc[:, column["index"]]
        assert values.sum() == pytest.approx(column["sum"], rel=1e-12, abs=5e-7 * is_rounded)
        assert values.isna().sum() == column["missing"]
    for column, ends in case.get("dates", {}).items():
        assert frame[column].iloc[[0, -1]].dt.strftime("%Y-%m-%d").tolist() == ends
    assert table.reading.sheet == case.get("sheet", table.reading.sheet)
    roles = {name: suggestion.role for name, suggestion in table.suggestions.items()}
    assert "ignore" not in map(roles.get, case.get("variables", []))
    if "target" in case:
        assert build_dataset(table, Settings()).target == case["target"]
    if "notice" in case:
        assert any(says(note, case["notice"]) for note in table.notes)

"""A short Python script that reproduces an analysis."""

from dataclasses import dataclass, fields

from regress_lab.settings import Settings
from regress_lab.tables.generators import Recipe
from regress_lab.tables.read import File

_SCRIPT = '''\
"""Reproduce a Regress Lab analysis. Name a file of new rows to predict them too."""

import sys
from pathlib import Path

from regress_lab.analysis.job import analyse
from regress_lab.settings import Reading, Settings
{imports}

settings = Settings(
{settings}
)
{table}
analysis = analyse(table, settings)

print("Recommended:", analysis.verdict.recommended)
for name, score in analysis.verdict.scores.items():
    print(name, "validation RMSE:", score.error.rmse, "+/-", score.error.standard_error)
print(analysis.model, "is typically off by:", analysis.in_full(analysis.model).error.rmse)
if analysis.test:
    print(analysis.model, "test RMSE:", analysis.test.error.rmse)
for other in analysis.others:
    print(other.model, "RMSE for the question", repr(other.question) + ":", other.error.rmse)
for caution in analysis.cautions:
    print(analysis.model, "stricter RMSE, for", caution.kind + ":", caution.strict.error.rmse)
for path in sys.argv[1:]:
    predictions = analysis.predict(analysis.read(Path(path).read_bytes()))
    print(predictions.frame.iloc[:, -4:].to_csv(index=False))
'''


@dataclass(frozen=True)
class FromFiles:
    paths: tuple[str | File, ...]  # a pasted table has no path, so the script holds it
    test_path: str | None = None


@dataclass(frozen=True)
class FromSample:
    key: str
    recipe: Recipe | None = None


def write_script(settings: Settings, origin: FromFiles | FromSample) -> str:
    """Users' text enters only through `repr`, so it cannot become code."""
    if isinstance(origin, FromSample):
        imports = ["generators import Recipe"] * bool(origin.recipe) + ["samples import catalogue"]
        table = f"table = catalogue()[{origin.key!r}].load({origin.recipe or ''})"
    else:
        imports = ["read import load, read_files"]
        files = ", ".join(
            f"load({file!r})" if isinstance(file, str) else repr(file) for file in origin.paths
        )
        test = f", test_file=load({origin.test_path!r})" if origin.test_path else ""
        table = f"table = read_files([{files}], settings.reading{test})"
    lines = (f"    {each.name}={getattr(settings, each.name)!r}," for each in fields(settings))
    return _SCRIPT.format(
        imports="\n".join(f"from regress_lab.tables.{line}" for line in imports),
        settings="\n".join(lines),
        table=table,
    )

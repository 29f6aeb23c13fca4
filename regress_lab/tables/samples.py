"""The catalogue of datasets that a link can name. Adding one touches `BUILT_IN` alone."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.engine import Floats
from regress_lab.locations import APP_FOLDER, course_folder
from regress_lab.settings import Settings
from regress_lab.settings_file import read_settings
from regress_lab.tables.downloads import Download, fetch
from regress_lab.tables.generators import Curve, Recipe, drawn, random_walk
from regress_lab.tables.read import read_files
from regress_lab.tables.table import Table
from regress_lab.wording import named

TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods", ".mat"}


@dataclass(frozen=True)
class Sample:
    """A dataset that comes from a file, from downloads or from a generator."""

    title: str
    about: str
    settings: Settings = field(default_factory=lambda: Settings(folds="loo"))
    path: Path | None = None
    downloads: tuple[Download, ...] = ()
    tidy: Callable[[Table], Table] = lambda table: table
    generator: Callable[[Recipe], pd.DataFrame] | None = None
    recipe: Recipe = field(default_factory=Recipe)
    standardise: bool = False  # for k-NN; lesson 1 works in the raw units
    drawn_in: str = ""  # for a drawing, the key under which a link holds its points
    course_files: tuple[str, ...] = ()  # the names of a host's table and of its settings file
    fault: str = ""  # why that settings file cannot be read

    @property
    def truth(self) -> Callable[[Floats], Floats] | None:
        return self.generator.truth if isinstance(self.generator, Curve) else None

    @contextlib.contextmanager
    def naming_its_files(self) -> Iterator[None]:
        """A host has to be told which of the course's files to correct."""
        if self.fault:
            raise InputError(self.fault)
        try:
            yield
        except (InputError, OSError) as error:
            if not self.course_files:
                raise
            raise InputError(_unusable(self.course_files, error)) from error

    def load(self, recipe: Recipe | None = None) -> Table:
        if self.generator:
            return Table(self.generator(recipe or self.recipe), name=self.title)
        paths = [self.path] if self.path else fetch(self.downloads)
        files = [(path.name, path.read_bytes()) for path in paths]
        return replace(self.tidy(read_files(files, self.settings.reading)), name=self.title)


def _name_companies(table: Table) -> Table:
    names = [f"company {number} ($)" for number in range(1, 11)]
    return replace(table, frame=table.frame.set_axis(names, axis=1), target=names[-1])


def _standardise_x(table: Table) -> Table:
    x, y = table.frame.to_numpy().T
    frame = pd.DataFrame({"standardised x": (x - x.mean()) / x.std(), "y": y})
    return replace(table, frame=frame, target="y", notes=())


_ML4ALL = (
    "https://raw.githubusercontent.com/ML4DS/ML4all/"
    "f8602cecb370833f797b64835e950979d11a8820/2.Regression_kNN/datasets/"
)
_COL774 = (
    "https://raw.githubusercontent.com/thelonesailor/COL774-Assignment-1/"
    "1ac948b28c62d5e18c115d6b6a5133bf3a17431f/Assignment_1_datasets/"
)


def _course_pair(name: str, about: str, x_sha256: str, y_sha256: str) -> Sample:
    return Sample(
        name,
        f"{about} From course COL774, IIT Delhi.",
        Settings(test_share=0, folds="loo"),
        downloads=(
            Download(_COL774, f"{name}X.csv", x_sha256),
            Download(_COL774, f"{name}Y.csv", y_sha256),
        ),
        tidy=_standardise_x,
    )


def _drawing(title: str, about: str, shape: str, key: str) -> Sample:
    # With test rows, each new point would shuffle which of the others the curve can see.
    settings = Settings(target="y", test_share=0, folds="loo")
    return Sample(
        title, about, settings, generator=drawn, recipe=Recipe(points=shape), drawn_in=key
    )


BUILT_IN = {
    "concrete": Sample(
        "CONCRETE",
        "The strength of 1,030 concrete samples, by mix and age. From I-Cheng Yeh (1998).",
        Settings(),  # some rows are identical, which leave-one-out would reward
        path=APP_FOLDER / "sample_data" / "concrete.csv",
    ),
    "stock": Sample(
        "STOCK",
        "Daily prices of ten aerospace companies, 1988 to 1991. From StatLib, as split by "
        "J. Arenas García and J. Cid Sueiro.",
        downloads=(
            Download(
                _ML4ALL,
                "stock.mat",
                "14582106c53cb3329378d7b2626196863f5c3b1756c3c8a3237417d79a8414a0",
            ),
        ),
        tidy=_name_companies,
    ),
    "weighted": _course_pair(
        "weighted",
        "100 points on a curve that no straight line fits.",
        "b11273094c983928a489b1820c0c6f4b940da9f7a644b9f5843f5d99cd50745f",
        "3170e2d96cfa3a742124a827af4b1cc717c7b73f465ef5f57e933e8929c6a407",
    ),
    "linear": _course_pair(
        "linear",
        "100 points around a straight line.",
        "769f2c12a6580ec8c4fff2dc2a33ba8b4e35bc5a43feb3a26dc4ebb0ef85e7cf",
        "2a435ef4f65e89735b2fac297fd177530b34e8679ed0f3989ac838dce67081f9",
    ),
    "motorcycle": Sample(
        "Motorcycle",
        "Head acceleration in a simulated motorcycle crash. From B. W. Silverman (1985).",
        path=APP_FOLDER / "sample_data" / "motorcycle.csv",
    ),
    "drawn": _drawing("Draw your own", "Points placed by hand.", "wave", "points"),
    "drawn-outlier": _drawing(
        "One outlier", "Points placed by hand, one far above the rest.", "outlier", "outlier_points"
    ),
    "sine": Sample(
        "Noisy sine",
        "Generated: sin x, with every fifth point disturbed.",
        Settings(test_share=0, folds="loo"),
        generator=Curve(np.sin, disturb_every=5),
        recipe=Recipe(rows=40),
    ),
    "wave": Sample(
        "Wave", "Generated: sin 2.5x, plus noise.", generator=Curve(lambda x: np.sin(2.5 * x))
    ),
    "step": Sample(
        "Step",
        "Generated: a jump from −1 to 1, plus noise.",
        generator=Curve(lambda x: np.sign(x - 2.5)),
    ),
    "chirp": Sample(
        "Chirp",
        "Generated: sin x², a wave that quickens, plus noise.",
        generator=Curve(lambda x: np.sin(x**2)),
    ),
    "walk": Sample(
        "Random walk",
        "Generated: six unrelated random walks, in time order.",
        Settings(),
        generator=random_walk,
        recipe=Recipe(rows=500, noise=1.0),
    ),
}


def catalogue() -> dict[str, Sample]:
    """The built-in samples, then the tables in the folder that `REGRESS_LAB_COURSE` names."""
    samples = dict(BUILT_IN)
    folder = course_folder()
    for path in sorted(folder.glob("*")) if folder else ():
        if path.suffix.lower() in TABLE_SUFFIXES and not path.name.startswith((".", "~$")):
            key = re.sub(r"\W+", "-", path.stem.lower()).strip("-")
            while key in samples or key == "upload":  # a link must keep its meaning
                key = f"course-{key}"
            samples[key] = _course_sample(path)
    return samples


def _course_sample(path: Path) -> Sample:
    """A faulty settings file troubles only those who open its table."""
    about, stored = "One of this course's datasets.", path.with_suffix(".json")
    sample = Sample(path.stem, about, Settings(), path, standardise=True, course_files=(path.name,))
    if not stored.exists():
        return sample
    try:
        settings = read_settings(stored.read_bytes())
    except (InputError, OSError) as error:
        return replace(sample, fault=_unusable([stored.name], error))
    return replace(sample, settings=settings, course_files=(path.name, stored.name))


def _unusable(files: Sequence[str], error: InputError | OSError) -> str:
    cause = f"{error.strerror}." if isinstance(error, OSError) else error
    return f"{named(files)} in the course folder cannot be used. {cause}"

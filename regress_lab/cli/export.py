"""`regress-lab export`: one screen as a page that needs no server."""

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlsplit

import click

from regress_core import InputError
from regress_lab.cli.outputs import STREAM, check_outputs, write_whole
from regress_lab.cli.terminal import echo, on_the_terminal

if TYPE_CHECKING:
    from regress_lab.studies.study import Source
    from regress_lab.views.link import Link


@click.command()
@click.argument("address", metavar="LINK")
@click.option("--output", type=click.Path(path_type=Path), required=True, help="The HTML file.")
@click.option("--file", "files", metavar="FILE", multiple=True, help="The link's uploaded table.")
@click.option("--test-file", metavar="FILE", help="Its separate file of test rows.")
def export(address: str, output: Path, files: tuple[str, ...], test_file: str | None) -> None:
    """Write a screen as one HTML file that works offline.

    LINK is an address from Share, or its end, as in "/knn?data=stock&k=5".
    """
    check_outputs([output], [*files, test_file])

    from regress_lab.site.export import export_page
    from regress_lab.views.link import Link
    from regress_lab.views.screens import HOLDS_ROWS

    path, _, query = address.partition("#")[0].partition("?")
    page = urlsplit(path).path.strip("/").rpartition("/")[2] or "home"
    link = Link()
    link.follow(dict(parse_qsl(query)))
    if test_file and not files:
        raise InputError("--test-file needs the table that it belongs to. Give that with --file.")
    source = _table(link, files, test_file) if files else _sample(page.casefold(), link)
    write_whole({output: export_page(page.casefold(), link, source).encode()})
    for line in *dict.fromkeys(link.notices), *[HOLDS_ROWS] * bool(files):
        echo(line, err=True)
    if output != STREAM:
        echo(f"Wrote {output}")


def _sample(page: str, link: "Link") -> "Source":
    from regress_lab.tables.samples import catalogue
    from regress_lab.views.data_choices import open_sample, usual_data
    from regress_lab.wording import quoted

    name, samples = link.chosen.get("data", usual_data(page, link)).strip().casefold(), catalogue()
    if name == "upload":
        raise InputError("The link is to an uploaded table, which no link holds. Add --file FILE.")
    if name not in samples:
        raise InputError(f"There is no dataset {quoted(name)}. Choose from {', '.join(samples)}.")
    return open_sample(link, samples[name], on_the_terminal)


def _table(link: "Link", paths: tuple[str, ...], test_path: str | None) -> "Source":
    """Read as the link says, and only if the link's columns are this table's."""
    from regress_lab.settings import Settings
    from regress_lab.studies.study import Source
    from regress_lab.tables.read import load, read_files
    from regress_lab.views.marks import Mark, Offer, reading_in

    if link.chosen.get("data", "upload").strip().casefold() != "upload":
        raise InputError("The link names a dataset, and --file another. Leave one of them out.")
    files, test = [load(path) for path in paths], load(test_path) if test_path else None
    sheets = read_files(files).sheets if "read_sheet" in link.chosen else ()
    offer = Offer(files, test, reading_in(link.chosen, sheets))
    table = read_files(files, offer.reading, test_file=test)
    mark, wanted = Mark.of(offer, table), Mark.in_link(link.chosen)
    if wanted and wanted.columns != mark.columns and wanted.contents != mark.contents:
        raise InputError("The link was made for another table. Give the file that was uploaded.")
    return Source.of_table(table, Settings(reading=offer.reading), on_the_terminal)

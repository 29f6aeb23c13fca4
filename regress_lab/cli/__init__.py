"""The `regress-lab` command. Each subcommand keeps its heavy imports inside itself."""

import click

from regress_lab.cli.answers import answers, mark
from regress_lab.cli.export import export
from regress_lab.cli.fit import fit
from regress_lab.cli.predict import predict
from regress_lab.cli.samples import samples
from regress_lab.cli.site import site
from regress_lab.cli.smooth import smooth
from regress_lab.cli.table import table
from regress_lab.cli.terminal import Commands
from regress_lab.locations import APP_FOLDER


@click.group(cls=Commands)
@click.version_option(package_name="regress-lab")
def main() -> None:
    """Explore k-nearest-neighbour and locally weighted regression."""


for command in answers, export, fit, mark, predict, samples, site, smooth, table:
    main.add_command(command)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("streamlit_options", nargs=-1, type=click.UNPROCESSED)
def app(streamlit_options: tuple[str, ...]) -> None:
    """Run the dashboard. Options, such as --server.port 8600, go to Streamlit."""
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(APP_FOLDER / "app.py"), *streamlit_options], prog_name="streamlit")

"""The `regress-lab` command. Each subcommand keeps its heavy imports inside itself."""

import click

from regress_lab.cli.answers import answers, mark
from regress_lab.cli.app import app
from regress_lab.cli.export import export
from regress_lab.cli.fit import fit
from regress_lab.cli.predict import predict
from regress_lab.cli.samples import samples
from regress_lab.cli.site import site
from regress_lab.cli.smooth import smooth
from regress_lab.cli.table import table
from regress_lab.cli.terminal import Commands


@click.group(cls=Commands)
@click.version_option(package_name="regress-lab")
def main() -> None:
    """Explore k-nearest-neighbour and locally weighted regression."""


main.add_command(answers)
main.add_command(app)
main.add_command(export)
main.add_command(fit)
main.add_command(mark)
main.add_command(predict)
main.add_command(samples)
main.add_command(site)
main.add_command(smooth)
main.add_command(table)

"""`regress-lab samples`: the catalogue, and its downloads."""

import click

from regress_lab.locations import course_folder


@click.command()
@click.option("--download", is_flag=True, help="Get every file now, ahead of a class.")
def samples(download: bool) -> None:
    """List the sample datasets, by the name that a link uses."""
    from regress_lab.tables.downloads import data_folder, fetch
    from regress_lab.tables.samples import catalogue

    for key, sample in catalogue().items():
        if download:
            fetch(sample.downloads)
        ready = all(file.path.exists() for file in sample.downloads)
        state = "faulty" if sample.fault else "ready" if ready else "to download"
        click.echo(f"{key:<14} {state:<12} {sample.fault or sample.about}")
    click.echo(f"\nDownloads are kept in {data_folder()}")
    if (folder := course_folder()) and not folder.is_dir():
        click.echo(f"REGRESS_LAB_COURSE names {folder}, which is no folder. Correct it.", err=True)

"""`birdbell models`."""

import click

from birdbell.cli.options import config_options
from birdbell.cli.terminal import aligned, say
from birdbell.config import Config
from birdbell.wording import printable


@click.command()
@click.argument("names", nargs=-1)
@click.option("--download", is_flag=True, help="Download and convert them now, not on first use.")
@click.option("--reinstall", is_flag=True, help="Delete them from the folder, and download them again.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False),
    metavar="FOLDER",
    help="Where models are kept.  [default: your cache]",
)
@config_options(folder="survey.finding.models_folder")
def models(names: tuple[str, ...], download: bool, reinstall: bool, config: Config) -> None:
    """List the models of `survey` and `train`, or download them.

    With no NAMES, --download fetches the two that a survey uses by default.
    """
    from birdbell.models.catalogue import DEFAULTS, MODELS, model_named
    from birdbell.models.store import ModelStore

    store, named = ModelStore(config.survey.finding.models_folder, say), list(map(model_named, names))
    for model in (named or DEFAULTS) if download or reinstall else ():
        if reinstall:
            store.remove(model)
        store.install(model)
    rows = [
        [
            model.name,
            model.kind,
            model.licence,
            f"{model.download_mb} MB" if model.download_mb else "",
            "ready" if store.has(model) else "not downloaded",
        ]
        for model in named or MODELS
    ]
    click.echo(aligned([["Model", "Kind", "Licence", "Download", "State"], *rows]))
    click.echo(printable(f"Folder: {store.folder}"))

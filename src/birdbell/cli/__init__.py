"""The `birdbell` command. Each command imports its heavy libraries only when it runs."""

import click

from birdbell.cli.camera import camera
from birdbell.cli.chat import chat
from birdbell.cli.doctor import doctor
from birdbell.cli.export import export, prune
from birdbell.cli.menu import Menu
from birdbell.cli.models import models
from birdbell.cli.replay import replay
from birdbell.cli.report import report
from birdbell.cli.retry import retry
from birdbell.cli.setup import setup
from birdbell.cli.sift import sift
from birdbell.cli.survey import survey
from birdbell.cli.train import train
from birdbell.cli.upload import upload
from birdbell.cli.watch import watch


@click.group(cls=Menu, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="birdbell")
def main() -> None:
    """Point a camera at a bird bath, and hear about it when an animal comes."""


main.offer(
    {
        "Alerts without AWS": (watch, replay),
        "Time-lapses": (sift,),
        "Trail cameras": (survey, report, train, models),
        "A stack on AWS, made by `make deploy`": (setup, doctor, camera, chat, upload, export, prune, retry),
    }
)

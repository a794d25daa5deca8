"""python -m benchmarks.names --help"""

import click

from benchmarks.names.accuracy import accuracy
from benchmarks.names.delay import delay

click.Group(
    commands=[accuracy, delay], help="Measure the naming of visitors. It needs the classifier installed."
)()

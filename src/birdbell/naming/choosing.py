"""The classifier that a user asks for, from this computer's models."""

from pathlib import Path

from birdbell.errors import SettingsError
from birdbell.models.installed import GRAPH, Installed, is_installed, open_installed
from birdbell.naming.records import Classifier, Graph

YES, NO = "yes", "no"


def checked_choice(text: str) -> str:
    """YES, NO, or the whole path of a trained model."""
    if (word := text.strip().lower()) in (YES, NO):
        return word
    folder = Path(text).expanduser().resolve()
    _open_trained(folder)
    return str(folder)


def classifier_of(general: Installed, choice: str) -> Classifier:
    models = [general] if choice == YES else [general, _open_trained(Path(choice))]
    graphs = tuple(Graph(str((each.folder / GRAPH).resolve()), each.manifest.graph_sha256) for each in models)
    named = models[-1]
    return Classifier(named.folder.name, graphs, named.manifest.labels, named.manifest.hummingbird_labels)


def _open_trained(folder: Path) -> Installed:
    if is_installed(folder):
        model = open_installed(folder, "Copy the whole folder again, or run `birdbell train` again")
        if model.manifest.kind == "classifier" and model.manifest.labels:
            return model
    raise SettingsError(f"{folder} is not a model that `birdbell train` saved. Give such a folder, yes or no")

"""A model that is ready to run: a folder with its weights, their ONNX form, and `model.json`."""

import hashlib
from pathlib import Path

import msgspec

from birdbell.errors import BirdbellError
from birdbell.formats import read_versioned
from birdbell.models.catalogue import Kind
from birdbell.outputs import write_json

FORMAT = 1
MANIFEST, GRAPH, WEIGHTS, ARCHITECTURE = "model.json", "model.onnx", "model.safetensors", "config.json"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    kind: Kind
    source: str
    revision: str
    labels: tuple[str, ...] = ()  # by output; none for a classifier with ImageNet's head
    hummingbird_labels: tuple[str, ...] = ()
    graph_sha256: str = ""


class Installed(msgspec.Struct, frozen=True):
    folder: Path
    manifest: Manifest

    def describe(self) -> str:
        """The same wherever the folder is moved, and different for other weights."""
        origin = f"{self.manifest.source} at {self.manifest.revision[:12]}"
        return f"{origin}, sha256 {self.manifest.graph_sha256[:12]}"


def is_installed(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def open_installed(folder: Path, remedy: str) -> Installed:
    """Check that the folder is whole. `remedy` tells the user how to make it again."""
    try:
        manifest = read_versioned(folder / MANIFEST, Manifest, FORMAT)
        digest = sha256_of(folder / GRAPH)
    except (OSError, msgspec.DecodeError) as error:
        raise BirdbellError(f"The model in {folder} is missing or damaged ({error}). {remedy}") from None
    if digest != manifest.graph_sha256:
        raise BirdbellError(f"{folder / GRAPH} is damaged, or has changed since it was made. {remedy}")
    return Installed(folder, manifest)


def mark_installed(folder: Path, manifest: Manifest) -> Installed:
    """The last step, so that a folder left half-made is never taken for a model."""
    manifest = msgspec.structs.replace(manifest, graph_sha256=sha256_of(folder / GRAPH))
    write_json(folder / MANIFEST, manifest)
    return Installed(folder, manifest)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

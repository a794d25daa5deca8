import json
import shutil
import sys
from types import SimpleNamespace

import pytest
import responses
from click.testing import CliRunner

from birdbell.cli import main
from birdbell.errors import BirdbellError
from birdbell.models.catalogue import DETR, EFFICIENTNET, YOLO
from birdbell.models.downloads import address_of
from birdbell.models.installed import Manifest, mark_installed
from birdbell.models.store import ModelStore


def models(folder, *arguments):
    return CliRunner().invoke(main, ["models", "--folder", str(folder), *arguments])


def states(result):
    return {line.split()[0]: line.endswith("ready") for line in result.stdout.splitlines()[1:-1]}


@pytest.fixture
def store(tmp_path):
    """With a detector that passes for installed."""
    store = ModelStore(tmp_path)
    store.folder_of(DETR).mkdir()
    (store.folder_of(DETR) / "model.onnx").write_bytes(b"weights")
    mark_installed(
        store.folder_of(DETR), Manifest(kind="detector", source=DETR.source, revision=DETR.revision)
    )
    return store


def test_the_list_shows_what_is_ready_and_downloads_nothing(store):
    assert states(models(store.folder)) == {
        "detr-resnet-50": True,
        "efficientnetv2-s": False,
        "yolo11n": False,
    }
    assert [each.name for each in store.folder.iterdir()] == ["detr-resnet-50"]


def test_the_description_changes_with_the_weights_and_not_with_the_folder(store, tmp_path_factory):
    before = store.open(DETR)
    moved = ModelStore(shutil.copytree(store.folder, tmp_path_factory.mktemp("usb") / "models"))
    (before.folder / "model.onnx").write_bytes(b"other weights")

    assert moved.open(DETR).describe() == before.describe()
    assert mark_installed(before.folder, before.manifest).describe() != before.describe()


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("model.onnx", "weig", "--reinstall"),
        ("model.json", "{", "--reinstall"),
        ("model.json", json.dumps({"format": 2}), "newer Birdbell"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_with_advice(store, name, content, advice):
    (store.folder_of(DETR) / name).write_text(content)

    with pytest.raises(BirdbellError, match=advice):
        store.open(DETR)


def test_a_failed_download_says_which_files_to_put_where(store, monkeypatch):
    def offline(*_arguments, **_options):
        raise ConnectionError("no route")

    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(hf_hub_download=offline))

    result = models(store.folder, "--download")

    assert result.exit_code == 1
    for part in ("no route", address_of(EFFICIENTNET, "model.safetensors"), store.folder_of(EFFICIENTNET)):
        assert str(part) in result.output
    assert not store.has(EFFICIENTNET)


def test_without_the_extra_a_download_says_how_to_install_it(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)

    assert 'pip install "birdbell[ml]"' in models(store.folder, "--download").output


@responses.activate
def test_a_model_is_downloaded_once_unless_reinstalled(store):
    weights = store.folder_of(YOLO) / YOLO.source
    for content in (b"first", b"second"):
        responses.get(address_of(YOLO, YOLO.source), content)

    for flag, expected in (("--download", b"first"), ("--download", b"first"), ("--reinstall", b"second")):
        assert states(models(store.folder, flag, "yolo11n")) == {"yolo11n": True}
        assert weights.read_bytes() == expected

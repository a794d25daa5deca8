"""A classifier on a stack: in the bucket, in `doctor`, and in the export."""

import json

import pytest
from msgspec.structs import replace

from birdbell.config import load_config
from birdbell.live.records import Camera
from birdbell.stack.classifiers import set_classifier
from tests import colour_models
from tests.colour_models import RED, YELLOW
from tests.garden import PLAIN, bird, empty
from tests.setup.test_export import rows_of
from tests.stack.shooting import stored_keys


@pytest.fixture
def classifier(tmp_path):
    return colour_models.classifier(tmp_path / "models")


def names_line(user, status):
    (line,) = [
        each for each in user.run("doctor", status=status).splitlines() if each[7:19].strip() == "Names"
    ]
    return line


@pytest.mark.heavy
def test_doctor_has_the_notifier_run_the_model_and_storing_it_again_mends_a_damaged_one(
    owner, classifier, monkeypatch
):
    monkeypatch.setattr("birdbell.stack.trial.POLL_S", 4)
    sandbox = owner.sandbox
    set_classifier(sandbox.store, classifier)
    (key,) = stored_keys(sandbox, "models/")
    sandbox.client("s3").put_object(Bucket=sandbox.outputs["Bucket"], Key=key, Body=b"half")
    assert "checksum is wrong. Run `make deploy NAMES=yes`" in names_line(owner, status=1)
    set_classifier(sandbox.store, classifier)
    assert " s a crop" in names_line(owner, status=0)


def test_the_report_of_an_export_counts_its_visits_by_kind(user, classifier, tmp_path):
    sandbox = user.sandbox
    phone, config = sandbox.add_camera(), load_config(overrides={"detector": PLAIN}).for_camera
    sandbox.store.update(Camera(phone.camera_id, ""), lambda camera: replace(camera, config=config))
    set_classifier(sandbox.store, classifier)
    photos = {9000: empty(), 8000: bird(colour=RED), 7998: bird(colour=RED), 4000: bird(colour=YELLOW)}
    for age_s, data in photos.items():
        phone.shoot(f"{age_s}.jpg", data, age_s)
        sandbox.settle()

    user.run("export", out := tmp_path / "garden")

    birds = [(row["kind"], row["is_hummingbird"]) for row in rows_of(out / "birds.csv")]
    assert sorted(birds) == [("Hummingbird", "TRUE")] * 2 + [("Squirrel", "FALSE")]
    assert [row["kind"] for row in rows_of(out / "visits.csv")] == ["Hummingbird", "Squirrel"]
    overall = json.loads(user.run("report", out, "--json"))["overall"]
    assert (overall["events"], overall["events_by_kind"]["hummingbird"]) == (2, 1)

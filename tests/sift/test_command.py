import csv
import sys

import pytest

from tests.pictures import jpeg
from tests.sift.shoots import NEEDS_ML, garden, hopping, picks_of, results_of, sift, time_of, write_shoot

pytestmark = NEEDS_ML
ODD_NAME = "=<img src=x onerror=alert(1)> é.JPG"


@pytest.fixture
def without_pytorch(monkeypatch):
    for name in ("analysis", "judging", "network", "reading", "residuals", "neighbours", "training"):
        monkeypatch.delitem(sys.modules, f"birdbell.sift.{name}", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)


def test_the_table_has_every_photo_and_the_list_the_keepers(sifted):
    _, out = sifted
    with (out / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 61
    hits = [(row["file"], row["visit"]) for row in rows if row["status"] == "hit"]
    assert hits == [("DSC00005.JPG", "1"), (f"'{ODD_NAME}", "1"), ("DSC00040.JPG", "2")]
    failed = [(row["file"], row["score"], row["reason"]) for row in rows if row["status"] == "failed"]
    assert failed == [("<b>broken.JPG", "", "the file is not a JPEG or PNG photo")]
    assert (out / "keepers.txt").read_text("utf-8") == f"DSC00005.JPG\n{ODD_NAME}\nDSC00040.JPG\n"


def test_another_threshold_needs_no_training(sifted, without_pytorch):
    card, out = sifted
    run = sift(card, "--out", out, "--threshold", 0)
    assert "60 keepers in 1 visit, of 61 photos: 0 blank, 1 failed" in run.stderr
    assert len((out / "keepers.txt").read_text("utf-8").splitlines()) == 60


def test_a_changed_photo_is_judged_again(sifted):
    card, out = sifted
    (card / "DSC00050.JPG").write_bytes(jpeg(hopping(garden(50), 50), time_of(50)))
    assert picks_of(card, "--out", out) == {5, 6, 40, 50}


@pytest.mark.parametrize("stored", [b"", b"\x81\xa6format\xa6sift-9", b"\xc1 not an analysis"])
def test_a_stored_analysis_that_cannot_be_used_is_made_again(sifted, stored):
    card, out = sifted
    (out / "analysis.msgpack").write_bytes(stored)
    assert picks_of(card, "--out", out) == {5, 6, 40}


def test_output_goes_to_the_working_folder_unless_only_json_is_asked_for(tmp_path, monkeypatch):
    card = write_shoot(tmp_path / "card", 10)
    monkeypatch.chdir(tmp_path)
    results_of(card)
    assert list(tmp_path.iterdir()) == [card]
    assert "0 keepers" in sift(card).stderr
    assert (tmp_path / "card-sift/sift.html").exists()
    assert len(list(card.iterdir())) == 10


def test_without_pytorch_it_says_how_to_install_it(sifted, without_pytorch):
    run = sift(sifted[0], "--json")
    assert run.exit_code == 1
    assert 'pip install "birdbell[ml]"' in run.stderr


@pytest.mark.parametrize(("count", "cause"), [(0, "no JPEG, PNG or RAW photos"), (7, "needs at least 8")])
def test_too_few_photos_is_an_error_that_says_so(tmp_path, count, cause):
    run = sift(write_shoot(tmp_path, count), "--json")
    assert run.exit_code == 1
    assert cause in run.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--copy", "--link"], "not both"),
        (["--rating", "3"], "need --copy or --link"),
        (["--threshold", "-1"], "sift.threshold"),
        (["--threshold", "nan"], "sift.threshold"),
        (["--set", "sift.loss=huber"], "sift.loss"),
    ],
)
def test_a_wrong_call_names_its_fault(tmp_path, options, cause):
    run = sift(tmp_path, *options)
    assert run.exit_code == 2
    assert cause in run.stderr


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_a_gpu_is_chosen_when_there_is_one(monkeypatch, cuda, mps, chosen):
    from birdbell.sift.training import device_for

    monkeypatch.setattr("torch.cuda.is_available", lambda: cuda)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)
    assert device_for("auto").type == chosen

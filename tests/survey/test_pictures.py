import shutil

import pytest
from msgspec.structs import replace

from birdbell.photos import views
from birdbell.progress import silently
from birdbell.survey.pictures import save_crops, save_review_pictures
from tests.survey.cards import put, survey


def test_a_photo_is_decoded_once_for_all_its_birds(tmp_path, out, monkeypatch):
    put(root := tmp_path / "cards", "A/1.JPG", "hoh")
    photos, decoded, decode = survey(root, out).run(), [], views.decode_image
    shutil.rmtree(out / "pictures")
    monkeypatch.setattr(views, "decode_image", lambda *given: decoded.append(1) or decode(*given))
    save_review_pictures(root, out, photos, silently)
    assert (len(decoded), len(list(out.glob("pictures/*.jpg")))) == (1, 3)


@pytest.mark.parametrize(("has_ids", "second"), [(True, 0), (False, 60)])
def test_no_picture_is_cut_from_another_photo_of_the_same_name(tmp_path, out, has_ids, second):
    for file in ("A/1.JPG", "A/2.JPG"):
        put(root := tmp_path / "cards", file, "h")
    photos = [photo if has_ids else replace(photo, photo_id="") for photo in survey(root, out).run()]
    shutil.rmtree(out / "pictures")
    put(root, "A/1.JPG", "o", second)
    save_review_pictures(root, out, photos, silently)
    assert len(list(out.glob("pictures/*.jpg"))) == 1


def test_crops_are_not_saved_again_after_a_clock_correction_a_new_name_or_a_copy(root, out):
    save_crops(root, out, survey(root, out).run(), silently)
    before = sorted(out.glob("crops/*/*"))
    (out / "deployments.csv").write_text("camera,name,clock_offset\nNorth,Pond__2,-1h\n")
    shutil.copytree(root / "North", root / "N")
    save_crops(root, out, survey(root, out, resume=True).run(), silently)
    assert (len(before), sorted(out.glob("crops/*/*"))) == (7, before)


def test_a_crop_that_was_named_by_its_file_alone_is_not_saved_again(tmp_path, out):
    put(root := tmp_path / "cards", "A/1.JPG", "h")
    photos = survey(root, out).run()
    (earlier := out / "crops/wren/A__20260614-070000__1-b6b1__1.jpg").parent.mkdir(parents=True)
    earlier.touch()
    save_crops(root, out, photos, silently)
    assert list(out.glob("crops/*/*")) == [earlier]

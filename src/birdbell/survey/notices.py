"""What a user should know before trusting a survey's counts."""

from collections.abc import Sequence

from birdbell.survey.deployments import OUTSIDE, Deployment, without_photos
from birdbell.survey.records import RECURRING, Photo
from birdbell.survey.strip.clock_jumps import WEEK
from birdbell.wording import count

_FLAGS = {
    "clock_jump": "Taken after a camera's clock jumped (mend it with clock_offset in deployments.csv)",
    "strip_disagrees": "The status strip and EXIF give different times, and EXIF was used",
    "ambiguous_date": "The strip's date could be day or month first (survey's --date-order says which)",
    OUTSIDE: "Outside every period in deployments.csv, and so left out of the rates",
    RECURRING: "A box recurs unchanged (an ornament?). It counts as a bird until reviewed in the report",
}


def notices(
    photos: Sequence[Photo], deployments: Sequence[Deployment], are_failures_said: bool = False
) -> list[str]:
    failed = [] if are_failures_said else [photo for photo in photos if photo.error is not None]
    flagged = [photo for photo in photos if photo.flags and not photo.copy_of]
    found = {
        "Could not be read (see the error column)": failed,
        "The same bytes as another photo (see copy_of), and so not counted again in the report": [
            photo for photo in photos if photo.copy_of
        ],
        "No time, and so left out of activity and rates": [
            photo for photo in photos if not photo.clock_time and photo.error is None and not photo.copy_of
        ],
        **{
            words: [photo for photo in flagged if flag in photo.flags and not _is_mended(photo, flag)]
            for flag, words in _FLAGS.items()
        },
    }
    said = [
        f"{words}: {count(len(each), 'photo')}, first {each[0].file}" for words, each in found.items() if each
    ]
    if idle := without_photos(deployments, {photo.folder for photo in photos}):
        said.append(f"In deployments.csv but without photos, so counted as seeing nothing: {', '.join(idle)}")
    return said


def _is_mended(photo: Photo, flag: str) -> bool:
    """A jump is longer than a week, so a smaller correction is for something else."""
    return flag == "clock_jump" and abs(photo.clock_offset_s) > WEEK.total_seconds()

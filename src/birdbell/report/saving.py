"""Write a report: its JSON, its corrected tables, its plots and its page."""

from collections.abc import Iterator
from pathlib import Path

from birdbell.outputs import write_json
from birdbell.pages.render import write_page
from birdbell.photos.boxes import Box
from birdbell.photos.files import mark_as_output
from birdbell.progress import Progress, silently
from birdbell.report import text
from birdbell.report.building import Report
from birdbell.report.corrections import correction_for
from birdbell.report.plots import save_plots
from birdbell.survey.folder import naming_open_files
from birdbell.survey.pictures import PICTURES, blank_sample, picture_name, save_review_pictures
from birdbell.survey.records import Photo
from birdbell.survey.tables.writing import write_tables


@naming_open_files("run the report again")
def save_report(report: Report, progress: Progress = silently) -> Path:
    """Into the survey's `report` folder; the survey's own tables are left alone. Returns the page."""
    folder = report.out / "report"
    write_tables(folder, report.photos, report.events)  # first, as the likeliest to be open in Excel
    mark_as_output(folder)
    write_json(folder / "report.json", report.summary)
    if report.photos_folder and report.photos_folder.is_dir():
        save_review_pictures(report.photos_folder, report.out, report.uncorrected, progress)
    said = [each for corrections in report.corrections.values() for each in corrections]
    write_page(
        folder / "index.html",
        "report.html",
        title=f"Survey report: {report.out.resolve().name}",
        out=report.out.resolve(),
        summary=report.summary,
        tables=text.tables(report.summary),
        plots=save_plots(report, folder),
        provenance=text.provenance(report.summary),
        review={"pictures": f"../{PICTURES}/", "items": list(_review_items(report)), "corrections": said},
    )
    return folder / "index.html"


def _review_items(report: Report) -> Iterator[dict[str, object]]:
    def item(photo: Photo, box: Box | None, guess: str, detail: str) -> dict[str, object]:
        said = correction_for(report.corrections, photo, box)
        return {
            "file": photo.file,
            "box": said.box if said else box,  # so that a second thought replaces the first
            "picture": picture_name(photo, box),
            "camera": photo.camera,
            "time": str(photo.taken_at or "no time"),
            "guess": guess,
            "detail": detail,
        }

    for photo in report.uncorrected:
        for bird in (bird for bird in photo.birds if bird.box):
            detail = f"Bird {bird.confidence or 0:.0%}, hummingbird {bird.hummingbird or 0:.0%}"
            yield item(photo, bird.box, "hummingbird" if bird.is_hummingbird else "other", detail)
    for photo in blank_sample(report.uncorrected):
        yield item(photo, None, "none", "Nothing was found")

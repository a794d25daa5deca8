"""Write a report: its JSON, its corrected tables, its plots and its page."""

from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

from birdbell.outputs import replacing, write_json
from birdbell.pages.render import write_page
from birdbell.photos.files import mark_as_output
from birdbell.progress import Progress, silently
from birdbell.report import text
from birdbell.report.building import Report
from birdbell.report.figures import confidence_pairs
from birdbell.report.plotter import draw_plots
from birdbell.report.review import review_data
from birdbell.survey.folder import naming_open_files
from birdbell.survey.pictures import save_review_pictures
from birdbell.survey.tables.writing import write_counted


@naming_open_files("run the report again")
def save_report(report: Report, progress: Progress = silently, plotter: Executor | None = None) -> Path:
    """Into the survey's `report` folder; the survey's own tables are left alone. Returns the page.

    With `plotter.plotting_process()`, the plots are drawn on another core meanwhile.
    """
    folder, summary = report.out / "report", report.summary
    with nullcontext(plotter) if plotter else ThreadPoolExecutor(1) as aside:
        drawing = aside.submit(draw_plots, summary, confidence_pairs(report.counted))
        write_counted(folder, report.photos, report.events)  # first, as the likeliest to be open in Excel
        mark_as_output(folder)
        write_json(folder / "report.json", summary)
        if report.photos_folder and report.photos_folder.is_dir():
            shown = [photo for photo in report.uncorrected if photo.birds] + report.blanks
            save_review_pictures(report.photos_folder, report.out, shown, progress)
        review = review_data(report)
        plots = drawing.result()
    for plot in plots:
        with replacing(folder / plot.file) as scratch:
            scratch.write_bytes(plot.png)
    write_page(
        folder / "index.html",
        "report.html",
        title=f"{'Garden' if summary.words.is_garden else 'Survey'} report: {report.out.resolve().name}",
        out=report.out.resolve(),
        summary=summary,
        headline=text.headline(summary),
        tables=text.tables(summary),
        plots=plots,
        provenance=text.provenance(summary),
        review=review,
    )
    return folder / "index.html"

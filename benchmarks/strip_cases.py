"""Photos whose status strips are known: real cameras' and drawn ones, alone and in series."""

import csv
import io
import os
import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np
from PIL import Image

from birdbell.photos.decode import decode_image
from birdbell.photos.views import Views
from tests.pictures import jpeg
from tests.survey.strip.drawn import ICONS, Style, with_strip

DATES = ("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m-%d-%Y", "%m/%d/%y", "%d %b %Y")
CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M%p", "%I:%M:%S%p")
UNPADDED_CLOCKS = ("%-I:%M:%S %p", "%-H:%M")
DEGREES = ("{c}°C", "{f}°F", "{c} °C", "{f} F", "{c}C", "{c}°C {f}°F", "{f}°F/{c}°C")
NAMES = ("CAM01", "Feeder 3", "NORTH RIDGE", "SITE-12", "Cam 7", "TRAIL2", "B14", "")
LOOKS = {
    "solid bar": (
        {},
        {"ink": (0, 0, 0), "ground": (255, 255, 255)},
        {"ink": (255, 220, 0), "ground": (40,) * 3},
    ),
    "translucent bar": ({"opacity": 0.4}, {"opacity": 0.6}, {"opacity": 0.8}),
    "no bar": ({"opacity": 0.0, "outline": True}, {"opacity": 0.0}),
}


class Case(NamedTuple):
    group: str
    label: str
    data: bytes
    taken_at: datetime | None = None
    celsius: tuple[float, ...] = ()  # one for each unit printed
    camera_name: str = ""
    picture_rows: tuple[float, float] | None = None  # as fractions, where they are known
    is_labelled: bool = True


def trailcam() -> Path:
    if "BIRDBELL_SHARED" not in os.environ:
        raise click.ClickException("set BIRDBELL_SHARED to the folder that holds data/trailcam")
    return Path(os.environ["BIRDBELL_SHARED"]) / "data" / "trailcam"


def labelled() -> list[dict[str, str]]:
    with Path(__file__).with_name("strip_truth.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def in_celsius(text: str) -> float:
    return int(text[:-1]) if text.endswith("C") else round((int(text[:-1]) - 32) / 1.8, 1)


def without_exif(data: bytes) -> bytes:
    exif = Image.open(io.BytesIO(data)).info.get("exif")
    return data.replace(exif, bytes(len(exif)), 1) if exif else data


def real_cases() -> Iterator[Case]:
    for row in labelled():
        data = without_exif((trailcam() / row["file"]).read_bytes())
        taken_at = datetime.fromisoformat(row["time"]) if row["time"] else None
        celsius = tuple(map(in_celsius, row["temperature"].split()))
        yield Case("real", row["file"], data, taken_at, celsius, row["camera_name"])


def real_cameras() -> Iterator[list[Case]]:
    """The photos of one folder and one size, as the survey takes them. Some folders mix cameras."""
    runs = defaultdict(list)
    for case in real_cases():
        runs[Path(case.label).parent, Views(case.data).frame_wh].append(case)
    for (folder, _), run in runs.items():
        yield [case._replace(group=str(folder)) for case in run]
    for folder in ("forest", "deer"):  # with a strip and with none; neither is labelled
        paths = sorted((trailcam().parent / "footage" / folder).glob("*.jpg"))[:50]
        yield [Case(folder, path.name, path.read_bytes(), is_labelled=False) for path in paths]


def drawn_case(chance: random.Random, fonts: list[Path]) -> Case:
    """The middle of a real photo, under a strip in which everything is left to chance."""
    pixels = np.asarray(
        view(chance).resize(chance.choice([(1280, 720), (1920, 1080), (2048, 1536), (2560, 1440)]))
    )
    group = chance.choices([*LOOKS, "no strip"], [6, 2, 1, 1])[0]
    if group == "no strip":
        return Case(group, "", jpeg(pixels), picture_rows=(0, 1))
    style = drawn_style(chance, fonts, group)
    taken_at = datetime(2012, 1, 1) + timedelta(seconds=chance.randrange(15 * 365 * 86400))
    form, celsius = drawn_form(chance), chance.choice([chance.randint(-30, 45), chance.randint(-9, 9)])
    return printed(group, pixels, style, form, taken_at, celsius, chance.choice([60, 80, 92]))


def drawn_series(chance: random.Random, fonts: list[Path], size: tuple[int, int], count: int) -> list[Case]:
    """One camera with a running clock, a drifting temperature, a shifting view and grey, dark nights."""
    group = chance.choices([*LOOKS], [6, 2, 1])[0]
    style, form = drawn_style(chance, fonts, group), drawn_form(chance, CLOCKS + UNPADDED_CLOCKS)
    noise = np.random.default_rng(0).integers(0, 9, (*size[::-1], 1), np.uint8)  # as costly as a camera's own
    day = np.minimum(cv2.resize(np.asarray(view(chance)), size), 247) + noise
    night = np.repeat(day[..., 1:2] // 3, 3, axis=2)
    taken_at = datetime(2012, 1, 1) + timedelta(seconds=chance.randrange(15 * 365 * 86400))
    step_s, celsius, quality = (
        chance.choice([60, 1800, 20000]),
        chance.randint(-12, 14),
        chance.choice([75, 90]),
    )
    cases = []
    for _ in range(count):
        taken_at += timedelta(seconds=chance.randint(1, 2 * step_s))
        celsius += chance.randint(-2, 2)
        pixels = np.roll(day if 7 <= taken_at.hour < 19 else night, chance.randrange(size[0] // 50), axis=1)
        cases.append(printed(group, pixels, style, form, taken_at, celsius, quality))
    return cases


def view(chance: random.Random) -> Image.Image:
    photo, _ = decode_image((trailcam() / chance.choice(labelled())["file"]).read_bytes(), 1000)
    return photo.crop((0, photo.height // 7, photo.width, photo.height * 6 // 7))


def drawn_style(chance: random.Random, fonts: list[Path], group: str) -> Style:
    return Style(
        font=str(chance.choice(fonts)),
        text_share=chance.uniform(0.011, 0.03),
        bar_sizes=chance.uniform(1.15, 2),
        top=chance.random() < 0.3,
        spread=chance.random() < 0.6,
        icon_height=chance.choice([1, 1.15, 1.3]),
        **chance.choice(LOOKS[group]),
    )


def drawn_form(chance: random.Random, clocks: tuple[str, ...] = CLOCKS) -> list[str]:
    """The fields of a strip, with places for the time `t` and the degrees `c` and `f`."""
    stamp = [f"{{t:{chance.choice(each)}}}" for each in (DATES, clocks)][:: chance.choice([1, 1, -1])]
    parts = [
        chance.choice([stamp, [" ".join(stamp)]]),
        [*chance.sample(ICONS, chance.randint(0, 1)), chance.choice(DEGREES)],
        [chance.choice(NAMES)],
        chance.choice([[], [], ["M 2/3"], ["29.92 inHg"], ["85%"]]),
    ]
    chance.shuffle(parts)
    return [field for part in parts for field in part if field]


def printed(
    group: str, pixels: np.ndarray, style: Style, form: list[str], taken_at: datetime, c: int, quality: int
) -> Case:
    f, whole = round(c * 1.8 + 32), " ".join(form)
    fields = [field.format(t=taken_at, c=c, f=f) for field in form]
    pixels, bar_px = with_strip(pixels, fields, style)
    return Case(
        group,
        f"{fields} {Path(style.font).stem}",
        jpeg(pixels, quality=quality),
        taken_at if "%S" in whole else taken_at.replace(second=0),
        tuple(in_celsius(value) for value, place in ((f"{c}C", "{c}"), (f"{f}F", "{f}")) if place in whole),
        next((field for field in form if field in NAMES), ""),
        (bar_px / len(pixels), 1) if style.top else (0, 1 - bar_px / len(pixels)),
    )

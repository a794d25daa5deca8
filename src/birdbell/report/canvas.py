"""A plot's page: its title, panels and caption, placed in inches. Matplotlib's own layout is slow."""

import io
import math
import textwrap
import zlib
from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from PIL import Image

WIDTH_IN, DPI = 7.2, 300
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a $ in a camera's name is a $
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1,
    "axes.titlepad": 4,
    "axes.titlesize": 9,
    "legend.frameon": False,
}
_EDGE_IN, _TITLE_IN, _LEGEND_ROW_IN, _CAPTION_LINE_IN, _X_AXIS_IN = 0.08, 0.34, 0.2, 0.13, 0.52
_LEGEND_COLUMNS = 4


class Canvas:
    def __init__(self, file: str, title: str, caption: str) -> None:
        self.file, self.title, self._caption = file, title, textwrap.wrap(caption, 125)
        self._figure = Figure(dpi=DPI)

    def panels(
        self,
        number: int = 1,
        columns: int = 1,
        *,
        height_in: float,
        left_in: float,
        above_in: float = 0,
        legend_entries: int = 0,
    ) -> list[Axes]:
        """Each has `left_in` to its left and `above_in` over it, for its labels."""
        rows = max(1, math.ceil(number / columns))
        top_in = _TITLE_IN + _LEGEND_ROW_IN * math.ceil(legend_entries / _LEGEND_COLUMNS) + _EDGE_IN
        bottom_in = _X_AXIS_IN + _CAPTION_LINE_IN * len(self._caption) + _EDGE_IN
        page_in = top_in + rows * (above_in + height_in) + bottom_in
        column_in = (WIDTH_IN - 3 * _EDGE_IN) / columns
        self._figure.set_size_inches(WIDTH_IN, page_in)
        left = _EDGE_IN / WIDTH_IN
        self._figure.text(left, 1 - _EDGE_IN / page_in, self.title, va="top", weight="bold", size=11)
        caption = "\n".join(self._caption)
        self._figure.text(left, _EDGE_IN / page_in, caption, va="bottom", size=7.5, color="#444444")
        return [
            self._figure.add_axes(
                (
                    (place % columns * column_in + left_in) / WIDTH_IN,
                    1 - (top_in + (place // columns + 1) * (above_in + height_in)) / page_in,
                    (column_in - left_in) / WIDTH_IN,
                    height_in / page_in,
                )
            )
            for place in range(number)
        ]

    def legend(self, axes: Axes) -> None:
        handles, labels = axes.get_legend_handles_labels()
        if handles:
            corner = 1, 1 - (_TITLE_IN - _EDGE_IN) / self._figure.get_figheight()
            how = {"ncols": _LEGEND_COLUMNS, "handlelength": 1, "columnspacing": 1.2, "borderaxespad": 0.2}
            self._figure.legend(handles, labels, loc="upper right", bbox_to_anchor=corner, **how)

    def pixels(self) -> Image.Image:
        (agg := FigureCanvasAgg(self._figure)).draw()
        return Image.frombuffer("RGBA", agg.get_width_height(), agg.buffer_rgba())


def as_png(pixels: Image.Image) -> bytes:
    """Run lengths pack a plot's flat colours as well as the usual way, in two thirds of the time."""
    pixels.convert("RGB").save(file := io.BytesIO(), "PNG", dpi=(DPI, DPI), compress_type=zlib.Z_RLE)
    return file.getvalue()


def room_for(labels: Iterable[str]) -> float:
    """In inches, as an axis's ticks."""
    sizes = (text_to_path.get_text_width_height_descent(each, FontProperties(), False) for each in labels)
    return float(max((size[0] for size in sizes), default=0)) / 72 + 0.2

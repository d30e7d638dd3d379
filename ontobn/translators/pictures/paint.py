"""A scene as PNG or PDF, through matplotlib, which brings its own font."""

import warnings
from io import BytesIO
from math import sqrt
from typing import Any, Literal, cast

from matplotlib import get_data_path, rc_context
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from ontobn.translators.pictures.drawing import PAPER
from ontobn.translators.pictures.shapes import OUTLINE, Curve, Point, Polygon, Rectangle, Scene, Text

DPI = 300
MAX_PIXELS = 24_000_000
MAX_SIDE_PIXELS = 16_000
MAX_SIDE_POINTS = 14_400  # The largest page that PDF readers must open.

# TrueType, since many journals refuse Type 3 fonts; the rest overrules a user's matplotlibrc.
_SETTINGS: dict[Any, object] = {
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "savefig.bbox": None,
    "text.hinting": "none",
}


def painted(scene: Scene, format: Literal["png", "pdf"]) -> bytes:
    shrink = min(1, MAX_SIDE_POINTS / max(scene.width, scene.height))
    width, height = scene.width * shrink / 72, scene.height * shrink / 72
    dpi = min(DPI, sqrt(MAX_PIXELS / width / height), MAX_SIDE_PIXELS / max(width, height))
    figure = Figure(figsize=(width, height))
    figure.set_layout_engine("none")
    figure.add_artist(_Painter(scene, shrink))
    undated = {"CreationDate": None} if format == "pdf" else {}
    file = BytesIO()
    with rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(file, format=format, dpi=dpi, facecolor=PAPER, transparent=False, metadata=undated)
    return file.getvalue()


class _Painter(Artist):
    """Draws straight on the renderer: an artist for each shape would take many times as long."""

    def __init__(self, scene: Scene, shrink: float) -> None:
        super().__init__()
        self._scene = scene
        self._shrink = shrink

    def draw(self, renderer: RendererBase) -> None:
        scene = self._scene
        scale = self._shrink * cast(float, renderer.points_to_pixels(1))
        bottom = scene.corner.imag + scene.height
        to_page = Affine2D().translate(-scene.corner.real, -bottom).scale(scale, -scale)
        for group in scene.groups:
            for shape in group.shapes:
                if isinstance(shape, Text):
                    self._write(renderer, shape, to_page)
                else:
                    self._trace(renderer, shape, to_page)

    def _write(self, renderer: RendererBase, text: Text, to_page: Affine2D) -> None:
        file = f"{get_data_path()}/fonts/ttf/DejaVuSans{'-Oblique' if text.italic else ''}.ttf"
        font = FontProperties(fname=file, size=text.size * self._shrink)
        x, y = to_page.transform((text.at.real, text.at.imag))
        if text.centred:
            x -= renderer.get_text_width_height_descent(text.text, font, ismath=False)[0] / 2
        if renderer.flipy():
            y = renderer.get_canvas_width_height()[1] - y
        pen = renderer.new_gc()
        pen.set_foreground(text.color)
        renderer.draw_text(pen, x, y, text.text, font, 0)
        pen.restore()

    def _trace(self, renderer: RendererBase, shape: Rectangle | Curve | Polygon, to_page: Affine2D) -> None:
        fill, width, dash = None, OUTLINE, tuple[float, ...]()
        if isinstance(shape, Rectangle):
            x, y = shape.centre.real - shape.width / 2, shape.centre.imag - shape.height / 2
            path = BoxStyle.Round(pad=0, rounding_size=shape.radius)(x, y, shape.width, shape.height, 1)
            fill, color, dash = shape.style.fill, shape.style.color, shape.style.dash
        elif isinstance(shape, Curve):
            path = Path(_pairs(shape.points), [Path.MOVETO] + [Path.CURVE4] * (len(shape.points) - 1))
            color, width, dash = shape.style.color, shape.style.width, shape.style.dash
        else:
            path = Path(_pairs((*shape.points, shape.points[0])), closed=True)
            fill, color = shape.fill, shape.color
        pen = renderer.new_gc()
        pen.set_foreground(color)
        pen.set_linewidth(width * self._shrink)
        pen.set_dashes(0, [length * self._shrink for length in dash] or None)
        pen.set_snap(False)
        renderer.draw_path(pen, path, to_page, to_rgba(fill) if fill else None)
        pen.restore()


def _pairs(points: tuple[Point, ...]) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in points]

"""Two small Bokeh charts. They start empty, and charts.js fills them from the frames."""

import param
from bokeh.models import (
    BasicTicker,
    ColumnDataSource,
    Line,
    LinearAxis,
    NumeralTickFormatter,
    Plot,
    Range1d,
    Span,
)

from somlab.runtime.messaging.script import Script
from somlab.views.drawing.palette import ACCENT, FAINT, INK, MUTED
from somlab.views.output.figure import serialized


def _declared(right_format: str) -> str:
    """Two quantities over the steps, each with its own axis; dashed for a second map."""
    x, left, right = (Range1d(0, 1) for _ in range(3))
    plot = Plot(
        x_range=x,
        y_range=left,
        extra_y_ranges={"right": right},
        height=86,
        sizing_mode="stretch_width",
        toolbar_location=None,
        outline_line_color=None,
        min_border_top=8,
        min_border_left=36,
        min_border_right=38,
    )
    for dash in ([], [5, 3]):
        source = ColumnDataSource({"step": [], "left": [], "right": []})
        for column, color, axis in (("right", INK, "right"), ("left", ACCENT, "default")):
            line = Line(x="step", y=column, line_color=color, line_width=2, line_dash=dash)
            plot.add_glyph(source, line, y_range_name=axis)
    plot.add_layout(_axis("0.[00]a", MUTED, 4), "below")
    plot.add_layout(_axis("0.[000]a", ACCENT, 2), "left")
    plot.add_layout(_axis(right_format, INK, 2, "right"), "right")
    plot.add_layout(Span(location=0, dimension="height", line_color=MUTED))
    return serialized(plot)


def _axis(number_format: str, color: str, ticks: int, y_range: str = "default") -> LinearAxis:
    return LinearAxis(
        y_range_name=y_range,
        ticker=BasicTicker(desired_num_ticks=ticks, num_minor_ticks=0),
        formatter=NumeralTickFormatter(format=number_format),
        axis_line_color=FAINT,
        major_tick_line_color=None,
        major_tick_out=0,
        major_label_text_color=color,
        major_label_text_font_size="12px",
    )


class Chart(Script):
    module = "bench/screen/charts.js"
    constants = {"factors": _declared("0.[0]"), "errors": _declared("0%")}  # noqa: RUF012
    shows = param.String(doc="Which of the two.")

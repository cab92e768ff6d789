"""An upload shown as a table, with what the reader made of each column. It fills any width."""

from collections import defaultdict
from collections.abc import Sequence

from somcore import tables
from somcore.data import SCALINGS
from somlab.lab.own_data import preview_clicks
from somlab.lab.own_data.reading import UploadedData
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_COLUMNS_AT_ONCE = 50
_BARS_HIGH, _LOWEST_BAR = 30, 3  # a lone code among thousands of values must still show


class Preview:
    def __init__(self, tab: Tab, actions: Actions) -> None:
        stylesheet = f"{STATIC_URL}/lab/own_data/preview.css"
        self.panel = Html(tab, actions=actions, stylesheets=[stylesheet])
        self._file, self._first_column = "", 0
        self._question: tables.Remark | None = None  # the last one that was brought into sight

    def turn_to(self, first_column: int) -> None:
        self._first_column = max(first_column, 0)

    def clear(self) -> None:
        self.panel.html = ""

    def show(
        self,
        upload: UploadedData,
        *,
        is_reading: bool,
        error: str,
        earlier: UploadedData | None,
        could_label: bool,
    ) -> None:
        """`earlier` is the upload in use, if this one has not taken its place."""
        if upload.data and upload.data.photo_width:
            self.panel.html = render("lab/own_data/photo.html", upload=upload)
            return
        table = upload.table or tables.Table(upload.name)
        names = [column.name for column in table.columns]
        if upload.file.id != self._file or self._first_column >= len(names):
            self._file, self._first_column = upload.file.id, 0

        questions = defaultdict(list)  # by column; "" for those about the whole file
        for question in table.questions:
            questions[question.column].append(question)
        first = next(iter(table.questions), None)
        focused = first if first != self._question else None
        self._question = first
        if focused and focused.column:
            self._first_column = names.index(focused.column) // _COLUMNS_AT_ONCE * _COLUMNS_AT_ONCE

        self.panel.html = render(
            "lab/own_data/preview.html",
            upload=upload,
            reading=is_reading,
            error=error,
            earlier=earlier,
            could_label=could_label,
            questions=questions,
            focused=focused,
            first=self._first_column,
            at_once=_COLUMNS_AT_ONCE,
            bars=_bars,
            scalings=SCALINGS,
            **preview_clicks.FOR_THE_TEMPLATE,
        )


def _bars(counts: Sequence[int]) -> str:
    """An SVG path with a bar for each count, one unit apart."""
    scale = _BARS_HIGH / max(counts)
    return "".join(
        f"M{at}.1 {_BARS_HIGH}v-{max(count * scale, _LOWEST_BAR):.0f}h.8V{_BARS_HIGH}z"
        for at, count in enumerate(counts)
        if count
    )

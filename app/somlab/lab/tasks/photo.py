"""What a photo adds to the Lab: the size of its palette, and the result as a file."""

from collections.abc import Callable
from copy import copy

from somcore import checks
from somcore.tables import suggest_settings
from somlab.bench.sharing.exports import Exports
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.lab.tasks import jobs, length
from somlab.templating import render
from somlab.ui.html import Html
from somlab.ui.tab import Tab
from somlab.views.photo import result

_SIZES = (2, 4, 8, 16, 32, 64, 128, 256)
_FITTED = ("lattice", "length", "learning_factor", "distance_factor", "time_constant")


class PhotoPanel:
    def __init__(
        self, tab: Tab, bench: Bench, exports: Exports, file: Callable[[], bytes | None]
    ) -> None:
        """`file` gives the photo as it was uploaded, if it was."""
        self._bench, self._exports, self._file = bench, exports, file
        self.panel = Html(tab, actions={"colors": self._resize, "download": self._download})
        bench.param.watch(self.refresh, ["histories", "active"])

    def _resize(self, colors: str) -> None:
        bench, step = self._bench, self._bench.destination
        count = checks.whole("The number of colors", int(colors), 1, _SIZES[-1])
        fitted = suggest_settings(bench.data, length=count, rule=bench.settings.rule)
        bench.restart(**{name: getattr(fitted, name) for name in _FITTED})
        if step:
            length.train_to_the_end(bench)

    def _download(self) -> None:
        som = copy(self._bench.history.map)
        ending = f"-{som.lattice.size}-colors.png"
        self._exports.download(ending, jobs.repainted_png, som, self._bench.data, self._file())

    def measures(self) -> list[Row]:
        """For the report."""
        if not self._bench.data.photo_width:
            return []
        return [("PSNR", [f"{result(it).psnr:.2f} dB" for it in self._bench.snapshots()])]

    def refresh(self, *_: object) -> None:
        size = self._bench.history.map.lattice.size
        sizes = {it: checks.counted(it, "color") for it in sorted({*_SIZES, size})}
        is_photo = self._bench.data.photo_width
        self.panel.html = render("lab/tasks/photo.html", sizes=sizes, size=size) if is_photo else ""

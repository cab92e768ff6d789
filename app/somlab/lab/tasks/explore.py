"""Looking into a map: what its pictures show, and where an input lands."""

from somlab.lab.tasks.task import Lab, Task
from somlab.lab.view_menus import add_column_menus

_MENUS = ("label", "features", "shade")


class Explore(Task):
    title = "Explore"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        controls = lab.console.controls
        add_column_menus(controls, self.bench)
        self._probe = self.component(lab.probe.actions)
        self.slots = {name: controls.slots[name] for name in _MENUS} | {"probe": self._probe}
        self.panel = self.component(html=self.render("explore.html"))
        self.bench.param.watch(self.refresh, ["histories", "display"])
        lab.console.overlays.probing.param.watch(self.refresh, "probe")

    def refresh(self, *_: object) -> None:
        self._probe.html = self.render("probe.html", **self.lab.probe.shown())

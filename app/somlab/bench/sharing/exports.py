"""Share and save: links, the saved run, pictures and the script."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.data import Dataset
from somcore.helpers import limits
from somcore.runs import saved
from somcore.runs.script import script
from somlab.bench.console import STYLESHEETS
from somlab.bench.probing import Probing
from somlab.bench.sharing import links, movie
from somlab.bench.sharing.figures import Figures
from somlab.bench.state import Bench
from somlab.bench.streaming.channel import Channel
from somlab.course import folder
from somlab.course.options import site_url
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.views import wording

_TICKED = "hidden in links"


class Exports:
    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        channel: Channel,
        probing: Probing,
        figures: Figures,
        *,
        open_run: Callable[[saved.SavedRun, str, bytes], None],
        new_rows: Callable[[], Dataset | None],
        folds_link: bool,
    ) -> None:
        self._tab, self._bench, self._channel = tab, bench, channel
        self.figures = figures
        channel.handlers["stills"] = self._join_stills
        self._probing, self._new_rows, self._folds_link = probing, new_rows, folds_link
        self._obstacle, self._hideable = "", dict[str, str]()
        self._ticked: dict[str, bool] = {}
        self.actions: Actions = {
            "hide": self._tick,
            "hiding": self._offer_hiding,
            "save": self._save,
            "open": lambda name, content: tab.jobs.run(
                saved.unpack_for_page,
                content,
                then=lambda opened: open_run(opened, name, content),
                title=f"Opening {name}",
            ),
            "png": lambda: self._picture("png"),
            "svg": lambda: self._picture("svg"),
            "report": lambda: figures.add(self._about()),
            "gif": self._gif,
            "script": self._script,
        }
        self.panel = Html(tab, actions=self.actions, stylesheets=STYLESHEETS)
        self._is_behind = False  # whether the ticks have changed since the panel was drawn
        tab.work.when_open(self._recall_ticks)
        bench.param.watch(self._catch_up, "changed")  # leaving the page announces this too

    def show(self, obstacle: str) -> None:
        """`obstacle` says why the run does not fit in a link, if it does not."""
        self._obstacle, self._is_behind = obstacle, False
        self.panel.html = render(
            "bench/sharing/exports.html",
            obstacle=obstacle,
            folds_link=self._folds_link,
            site=site_url(),
            gif=movie.POSSIBLE,
            hideable=self._hideable,
            ticked=self._ticked,
            suffix=saved.SUFFIX,
            limit=limits.SAVED_RUN_BYTES,
        )

    def _offer_hiding(self, _: bool) -> None:
        """Only on request, since these boxes have the same names as the controls themselves."""
        self._hideable = links.HIDEABLE
        self.show(self._obstacle)

    def _tick(self, part: str, ticked: bool) -> None:
        """Drawing the panel again could swallow the click on Copy link that follows."""
        self._ticked[checks.one_of("control", part, links.HIDEABLE)] = ticked
        self._tab.work.put(_TICKED, self._ticked)
        self._is_behind = True

    def _recall_ticks(self) -> None:
        self._ticked = dict(self._tab.work.get(_TICKED, {}))
        if any(self._ticked.values()):
            self._offer_hiding(True)

    def _catch_up(self, *_: object) -> None:
        if self._is_behind:
            self.show(self._obstacle)

    def download(self, ending: str, job: Callable[..., bytes], *arguments: Any) -> None:
        """A file about the active map as it is shown."""
        self._prepare(
            f"{self._map_name()}-step-{self._bench.history.step}{ending}", job, *arguments
        )

    def _prepare(self, name: str, job: Callable[..., bytes], *arguments: Any) -> None:
        then = partial(self._tab.download, name)
        self._tab.jobs.run(job, *arguments, then=then, title=f"Preparing {name}")

    def _map_name(self) -> str:
        bench = self._bench
        return f"{self.name()}-map-{'AB'[bench.active]}" if len(bench.runs) > 1 else self.name()

    def name(self) -> str:
        bench = self._bench
        words = bench.data.title.rsplit(".", 1)[0] if bench.source == links.OWN else bench.source
        return "-".join(["som", *re.findall(r"\w+", words[:40])])

    def _about(self) -> str:
        return f"{wording.about(self._bench.runs)} {self._bench.backdrops[0].sample_note}".strip()

    def _save(self) -> None:
        bench, probe = self._bench, self._probing.chosen
        run = saved.SavedRun(
            tuple(bench.intended_runs),
            bench.destination,
            links.display_keys(bench.display),
            self._new_rows(),
            probe.as_plain_values() if probe else None,
        )
        self._prepare(f"{self.name()}-step-{run.step}{saved.SUFFIX}", saved.pack, run)

    def _picture(self, kind: str) -> None:
        self._channel.send("picture", name=self.name(), about=self._about(), kind=kind)

    def _gif(self) -> None:
        bench = self._bench
        if bench.coming or bench.goal is not None:
            raise Refusal("Wait until the map has reached its step.")
        if not bench.step:
            raise Refusal("The GIF shows the run up to the present step. Press Start first.")
        name = f"{self.name()}-step-{bench.step}.gif"
        words = {
            "name": name,
            "about": self._about(),
            "differences": wording.differences(bench.runs),
        }
        self._tab.jobs.run(
            movie.scenes,
            *(bench.runs, bench.step, bench.display, self._probing.probe),
            then=lambda frames: self._channel.send("movie", frames=frames, **words),
            lengthy=True,
            title="Replaying the run for the GIF",
        )

    def _join_stills(self, name: str, stills: bytes) -> None:
        then = partial(self._tab.download, name)
        self._tab.jobs.run(movie.gif, stills, then=then, lengthy=True, title=f"Preparing {name}")

    def _script(self) -> None:
        bench, run = self._bench, self._bench.intended_runs[self._bench.active]
        example = bench.source if links.is_as_shipped(bench.source, run.data) else None
        if example in folder.current().runs or run.data.held_out:  # the library does not have it
            example = None
        which = f"map {'AB'[bench.active]} of a comparison" if len(bench.runs) > 1 else "a map"
        step = run.step_at(bench.destination)
        self._prepare(f"{self._map_name()}-step-{step}.py", _script, run, step, example, which)


def _script(*arguments: Any) -> bytes:
    return script(*arguments).encode()

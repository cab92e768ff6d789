"""Every file that the Lab gives, in one place."""

from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import chain

from somcore import Map, tables
from somcore.data import Dataset
from somcore.helpers import limits
from somcore.runs import saved
from somcore.tables import downloads
from somlab.bench import lockstep
from somlab.bench.sharing import movie
from somlab.bench.state import Bench
from somlab.lab.tasks import jobs
from somlab.lab.tasks.task import File, Lab, Task
from somlab.ui.html import Actions
from somlab.views.snapshot import unit_clusters

_ERRORS = ("step", "quantization error", "topographic error")


class Download(Task):
    title = "Download"
    hidden_with = ("more", "share")

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._chosen = ""  # the id of the file that the menu shows
        actions: Actions = {
            "file": self._make,
            "choose": self._choose,
            "chosen file": lambda: self._make(self._chosen),
            "open": lab.exports.actions["open"],
        }
        self.panel = self.slots["downloads"] = self.component(actions)
        lab.scores.param.watch(self.refresh, "changed")

    @staticmethod
    def applies(bench: Bench) -> bool:
        return True  # a run can be opened on an empty drawing too

    def set_open(self, is_open: bool) -> None:
        super().set_open(is_open)
        if is_open and (self.bench.data.held_out or self.lab.scores.second.rows):
            self.lab.scores.want()

    def _main_files(self) -> list[File]:
        """What most people come for. Each has a button."""
        if self.bench.blank:
            return []
        hidden, actions, files = self.lab.store.hidden, self.lab.exports.actions, list[File]()
        if "more" not in hidden:
            files.append(self._of_map("rows.csv", "The rows (CSV)", "with unit and cluster", _rows))
            files += self._scored_rows()
        if "share" not in hidden:
            if self.bench.data.photo_width:
                files.append(File("photo", "The photo (PNG)", "repainted", self._photo))
            files.append(File("png", "Picture (PNG)", "the map as shown", actions["png"]))
        files += self.lab.files_of_tasks()
        if "share" not in hidden:
            files.append(File("save", "Save run", "data, settings and step", actions["save"]))
        return files

    def _other_files(self) -> dict[str, list[File]]:
        """Those in the menu, by their headings."""
        hidden, groups = self.lab.store.hidden, dict[str, list[File]]()
        if self.bench.blank:
            return groups
        if "more" not in hidden:
            groups["Tables"] = [*self._tables(), *self._counts()]
        if "share" not in hidden:
            groups["Pictures and code"] = self._pictures_and_code()
        if "more" not in hidden:
            groups["For SOM_PAK"] = self._for_som_pak()
        return groups

    def _make(self, wanted: str) -> None:
        """One that was listed a moment ago may be gone, since the map has moved on."""
        for file in chain(self._main_files(), *self._other_files().values()):
            if file.id == wanted:
                file.make()

    def _choose(self, file: str) -> None:
        """The panel is not drawn again, for that would swallow a click on the menu's button."""
        self._chosen = file

    def refresh(self, *_: object) -> None:
        if not self.is_open:
            return
        other_files = self._other_files()
        ids = [file.id for file in chain(*other_files.values())]
        if ids and self._chosen not in ids:
            self._chosen = ids[0]
        self.panel.html = self.render(
            "downloads.html",
            main_files=self._main_files(),
            other_files=other_files,
            chosen=self._chosen,
            can_open=self.bench.blank or "share" not in self.lab.store.hidden,
            suffix=saved.SUFFIX,
            limit=limits.SAVED_RUN_BYTES,
        )

    def _of_map(
        self, ending: str, title: str, help: str, job: Callable[[Dataset, Map, int], bytes]
    ) -> File:
        def make() -> None:
            bench = self.bench
            som = copy(bench.history.map)  # the run may move on before the job is handed over
            self.lab.exports.download(f"-{ending}", job, bench.data, som, bench.display.clusters)

        return File(ending, title, help, make)

    def _tables(self) -> list[File]:
        return [
            self._of_map("codebook.csv", "Codebook (CSV)", "each unit's weights", _codebook),
            File("errors.csv", "Error curves (CSV)", "the chart's points", self._errors),
        ]

    def _for_som_pak(self) -> list[File]:
        return [
            self._of_map("codebook.cod", "Codebook (.cod)", "scaled weights", _som_pak),
            self._of_map("rows.dat", "Rows (.dat)", "scaled rows", _som_pak_rows),
        ]

    def _scored_rows(self) -> list[File]:
        score, download = self.lab.scores.active, self.lab.exports.download
        if not score:
            return []
        som = copy(self.bench.history.map)
        make = partial(download, "-placed.csv", downloads.placed_csv, score.placed, som)
        return [File("placed.csv", "Scored rows (CSV)", "the map's answers", make)]

    def _counts(self) -> list[File]:
        score, download, files = self.lab.scores.active, self.lab.exports.download, list[File]()
        if not score:
            return files
        for name, table, across, title, help in (
            ("confusion.csv", score.by_label, "named", "Confusion (CSV)", "labels by answer"),
            ("clusters.csv", score.by_cluster, "cluster", "Counts (CSV)", "labels by cluster"),
        ):
            if table:
                arguments = (downloads.confusion_csv, table, score.label, across)
                files.append(File(name, title, help, partial(download, f"-{name}", *arguments)))
        return files

    def _pictures_and_code(self) -> list[File]:
        actions = self.lab.exports.actions
        files = [File("svg", "Picture (SVG)", "to scale and edit", actions["svg"])]
        if movie.POSSIBLE:
            files.append(File("gif", "Movie (GIF)", "from step 0 to now", actions["gif"]))
        return [*files, File("script", "Python script", "rebuilds the weights", actions["script"])]

    def _photo(self) -> None:
        som, file = copy(self.bench.history.map), self.lab.own_data.photo()
        ending = f"-{som.lattice.size}-colors.png"
        self.lab.exports.download(ending, jobs.repainted_png, som, self.bench.data, file)

    def _errors(self) -> None:
        """The points of the error chart. The file's name says how they were measured."""
        bench = self.bench
        curve = lockstep.error_curves(bench.histories, bench.result())[bench.active]
        names = _ERRORS if bench.settings.learning_method.has_lattice else _ERRORS[:-1]
        points = [
            [int(step), *(float(f"{it:.6g}") for it in errors)]
            for step, *errors in curve[:, : len(names)]
        ]
        yardstick = bench.yardstick
        ending = "-euclidean" if yardstick.is_common else ""
        if len(yardstick.rows) < len(bench.data.training):
            ending += f"-sample-of-{len(yardstick.rows)}"
        self.lab.exports.download(f"{ending}-errors.csv", downloads.table_csv, names, points)


def _rows(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.rows_csv(data, som, unit_clusters(som, clusters))


def _codebook(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.codebook_csv(data, som, unit_clusters(som, clusters))


def _som_pak(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.codebook_cod(data, som)


def _som_pak_rows(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.rows_dat(data)

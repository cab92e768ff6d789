"""The saved run: a zip file of `run.json` and each data set's values as a plain .npy array."""

import io
import json
import zipfile
import zlib
from dataclasses import astuple, dataclass, field
from typing import Any

import numpy as np

from somcore import checks
from somcore.checks import Refusal
from somcore.data.dataset import Conventions, Dataset, FileLayout
from somcore.helpers import limits
from somcore.runs.edits import Edit
from somcore.runs.floors import lifted_to_floor
from somcore.runs.run import Run, check_together, final_step
from somcore.runs.settings import SETTINGS, Settings

FORMAT = 3
SUFFIX = ".somrun"
# A table at the upload limit has at most one number for every two bytes, and each takes eight.
_UNPACKED_BYTES = 8 * limits.UPLOAD_BYTES


@dataclass(frozen=True)
class SavedRun:
    runs: tuple[Run, ...]  # one, or two that are compared, on the same data
    step: int
    display: dict[str, str] = field(default_factory=dict)  # the page's views, spelled as in links
    new_rows: Dataset | None = None  # a second table, placed on the map
    probe: dict[str, Any] | None = None  # its `name`, its scaled `vector`, and its `row` or None

    @property
    def steps(self) -> list[int]:
        """The step of each run. Of two that are compared, one may be waiting at an earlier one."""
        if self.step > final_step(self.runs):  # not from the page, so its limits play no part
            return [self.step] * len(self.runs)
        return [run.step_at(self.step) for run in self.runs]

    def check_limits(self) -> None:
        """Refuse what is too large for the page."""
        data = self.runs[0].data
        limits.check("rows", len(data), limits.ROWS)
        limits.check("columns", len(data.features), limits.COLUMNS)
        limits.check("new rows", len(self.new_rows or ()), limits.ROWS)
        check_together(self.runs, self.step)


def pack(saved: SavedRun) -> bytes:
    data, new = saved.runs[0].data, saved.new_rows
    description: dict[str, Any] = {
        "format": FORMAT,
        "step": saved.step,
        "display": saved.display,
        "runs": [
            {
                "settings": vars(run.settings),
                "edits": [astuple(edit) for edit in run.edits],
                "waits_at": run.waits_at,
            }
            for run in saved.runs
        ],
        "data": {
            "title": data.title,
            "kind": data.kind,
            "scaling": data.scaling,
            "tour_distance": data.tour_distance,
            "held_out": data.held_out,
            "photo_width": data.photo_width,
            "features": data.features,
            "labels": dict(data.labels),
            **_layout_parts(data),
        },
    }
    arrays = {"values.npy": data.values}
    if saved.probe:
        description["probe"] = saved.probe
    if new:
        description["new_rows"] = {"title": new.title, "labels": dict(new.labels)}
        description["new_rows"] |= _layout_parts(new)
        arrays["new_rows.npy"] = new.columns(data.features)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("run.json", json.dumps(description))
        for name, values in arrays.items():
            with archive.open(name, "w") as member:
                np.save(member, values, allow_pickle=False)
    return buffer.getvalue()


def _layout_parts(data: Dataset) -> dict[str, Any]:
    if not data.layout:
        return {}
    numbers = {
        name: np.where(np.isnan(values), np.array(None), values).tolist()
        for name, values in data.label_values.items()
    }
    parts = {"row_numbers": data.row_numbers.tolist(), "label_values": numbers}
    return {"layout": vars(data.layout) | parts | {"conventions": vars(data.layout.conventions)}}


def unpack(content: bytes) -> SavedRun:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check("unpacked bytes", unpacked, _UNPACKED_BYTES)
            description = json.loads(archive.read("run.json"))
            if description["format"] not in range(1, FORMAT + 1):
                raise Refusal(
                    f"it has format {checks.shown(description['format'])}, and this version of "
                    f"SOM Lab reads formats 1 to {FORMAT}."
                )
            return _saved_run(description, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError):
        raise Refusal(f"This is not a saved run ({SUFFIX}), or it is cut short.") from None
    except KeyError as error:
        raise Refusal(f"This saved run lacks a part: {error}") from None
    except (TypeError, AttributeError):
        raise Refusal("This saved run has a damaged part.") from None
    except ValueError as error:
        raise Refusal(f"This saved run cannot be opened: {error}") from None


def _values(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)


def _labels(about: dict[str, Any]) -> dict[str, tuple[str, ...]]:
    return {name: tuple(map(str, texts)) for name, texts in about["labels"].items()}


def _layout(about: dict[str, Any]) -> FileLayout | None:
    if not (parts := about.get("layout")):
        return None
    numbers = [checks.whole("A row's number", it, 1, 2**31 - 1) for it in parts["row_numbers"]]
    columns, codes = (tuple(map(str, parts[name])) for name in ("columns", "missing_codes"))
    values = parts.get("label_values")
    if values is not None:
        values = {str(name): np.array(it, float) for name, it in values.items()}
    written = parts.get("conventions", {})
    units = {name: str(unit) for name, unit in written.get("units", {}).items()}
    conventions = Conventions(**written | {"units": units})
    return FileLayout(np.array(numbers), columns, codes, values, conventions)


def _saved_run(description: dict[str, Any], archive: zipfile.ZipFile) -> SavedRun:
    about = description["data"]
    data = Dataset(
        title=str(about["title"]),
        values=_values(archive, "values.npy"),
        features=tuple(map(str, about["features"])),
        labels=_labels(about),
        scaling=about["scaling"],
        kind=about["kind"],
        tour_distance=about.get("tour_distance", "euclidean"),
        held_out=about.get("held_out", 0),
        photo_width=about.get("photo_width", 0),
        layout=_layout(about),
    )
    new = None
    if second := description.get("new_rows"):
        values = _values(archive, "new_rows.npy")
        title, labels = str(second["title"]), _labels(second)
        new = Dataset(title, values, data.features, labels, layout=_layout(second))
    checks.whole("The number of runs", len(description["runs"]), 1, 2)
    for run in description["runs"]:
        limits.check("edits", len(run["edits"]), limits.EDITS)
        for name in run["settings"]:
            if name not in SETTINGS:
                raise Refusal(
                    f"it has the setting {checks.shown(name)}, which this version of SOM Lab "
                    "does not know."
                )
        if any(len(edit) != 3 for edit in run["edits"]):
            raise Refusal("each edit must be a step, a name and a value.")
    runs = tuple(
        Run(
            data,
            Settings(**run["settings"]),
            tuple(Edit(*edit) for edit in run["edits"]),
            run.get("waits_at"),
        )
        for run in description["runs"]
    )
    if description["format"] < 3:
        runs = tuple(map(lifted_to_floor, runs))
    display = {key: str(value) for key, value in description["display"].items()}
    step = checks.whole("The step", description["step"])
    return SavedRun(runs, step, display, new, _probe(description.get("probe"), data))


def _probe(probe: dict[str, Any] | None, data: Dataset) -> dict[str, Any] | None:
    if not probe:
        return None
    checks.table([np.array(probe["vector"], float)], len(data.features))
    if probe["row"] is not None:
        checks.whole("The probe's row", probe["row"], 0, len(data) - 1)
    return {"name": str(probe["name"]), "vector": probe["vector"], "row": probe["row"]}


def unpack_for_page(content: bytes) -> SavedRun:
    """As `unpack`, refusing what the page could not show."""
    opened = unpack(content)
    opened.check_limits()
    if len({run.settings.seed for run in opened.runs}) > 1:
        raise Refusal("This saved run compares two maps that do not share their seed.")
    return opened

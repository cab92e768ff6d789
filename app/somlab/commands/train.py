"""`somlab train`: train a map on a table, print a summary and write the results."""

import json
import math
import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from tqdm import tqdm

import somcore
from somcore import checks, compiled, limits, tables
from somcore.checks import Indices, Refusal
from somcore.data import Dataset
from somcore.runs import SETTINGS, Replay, Run, saved
from somcore.runs.settings import TIME_CONSTANTS_PER_RUN, Settings
from somcore.tables.downloads import renamed_columns
from somlab.commands import out_folder, table_options

OUTPUTS = ("rows.csv", "codebook.csv", "codebook.cod", "rows.dat", "map.png", f"run{saved.SUFFIX}")
_PROGRESS_UPDATES = 50
_MOST_WEIGHTS = 50_000_000  # 400 MB, of which training and the results hold several copies
_LEAST_BYTES_A_NUMBER = 4  # a digit and a separator, in each of two files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a text table or a workbook")
    add = parser.add_argument
    add("--steps", type=int, metavar="N", help="how long to train; the time constant follows")
    add("--clusters", type=int, default=0, metavar="K", help="group the units into K clusters")
    add("--json", action="store_true", help="print the summary as JSON")
    add("--out", type=Path, metavar="DIR", help=f"write {', '.join(OUTPUTS)}")

    table_options.add_arguments(parser)

    add = parser.add_argument_group("the run (suited to the data unless given)").add_argument
    for name, setting in SETTINGS.items():
        among = f" One of: {', '.join(setting.choices)}." if setting.choices else ""
        add(f"--{name.replace('_', '-')}", metavar="VALUE", help=_ascii(setting.help + among))


def _ascii(text: str) -> str:
    """Help that any console can print."""
    return text.replace("α", "alpha").replace("σ", "sigma").replace("…", "...")


def run(options: Namespace) -> None:
    try:
        _run(options)
    except MemoryError:
        raise Refusal("There is not enough memory. Choose a smaller map or table.") from None


def _run(options: Namespace) -> None:
    table = table_options.read(options)
    data = table.dataset()
    settings = _settings(options, data)
    weights = math.prod(settings.shape) * len(data.features)
    limits.check("weights (units × features)", weights, _MOST_WEIGHTS)
    training = Run(data, settings)
    steps = settings.duration if options.steps is None else options.steps
    replay = Replay(training)
    checks.whole("The number of clusters", options.clusters, 0, replay.map.lattice.size)
    if options.out:
        inputs = filter(None, (options.file, options.labels))
        size = _LEAST_BYTES_A_NUMBER * (data.values.size + weights)
        out_folder.prepare(options.out, OUTPUTS, inputs, size)
    notes = list(map(table_options.with_options, table.remarks))
    for note in notes:  # now, so that a misread file costs no long run
        _say(note, sys.stderr)
    _train(replay, steps)
    groups = somcore.clusters(replay.map, options.clusters) if options.clusters else None
    more = _write(options, training, replay.map, groups) if options.out else []
    for note in more:
        _say(note, sys.stderr)
    summary = _summary(table, training, replay.map, groups) | {"notes": [*notes, *more]}
    _say(json.dumps(summary, indent=2) if options.json else _in_words(summary), sys.stdout)


def _settings(options: Namespace, data: Dataset) -> Settings:
    texts = {name: getattr(options, name) for name in SETTINGS}
    given: dict[str, Any] = {
        name: SETTINGS[name].parse(text) for name, text in texts.items() if text is not None
    }
    if options.steps is not None:
        low, high = SETTINGS["time_constant"].bounds
        fitting = checks.whole("The number of steps", options.steps) / TIME_CONSTANTS_PER_RUN
        given.setdefault("time_constant", min(max(fitting, low), high))
    if "lattice" not in given:  # a size says which lattice is meant
        if given.keys() & {"rows", "columns"}:
            given["lattice"] = "grid"
        elif "length" in given:
            given["lattice"] = "ring" if data.kind == "points" else "chain"
        elif "edges" in given:
            given["lattice"] = "graph"
    return tables.suggest_settings(data, **given)


def _train(replay: Replay, steps: int) -> None:
    if compiled.repays_loading(steps, replay.run.weight_count):  # short stretches never ask
        compiled.load()
    stretch = max(1, steps // _PROGRESS_UPDATES)
    # Left to itself, tqdm draws nothing on a terminal that reports no size.
    columns, rows = shutil.get_terminal_size()
    with tqdm(
        total=steps, unit="step", leave=False, disable=None, ncols=columns - 1, nrows=rows
    ) as progress:
        while (left := steps - replay.map.step) > 0:
            replay.advance(min(stretch, left))
            progress.update(min(stretch, left))


def _write(
    options: Namespace, training: Run, som: somcore.Map, groups: Indices | None
) -> list[str]:
    """Write the outputs, and return notes on them."""
    from somlab.views import picture

    data, packed = training.data, saved.pack(saved.SavedRun((training,), som.step))
    contents = (
        tables.rows_csv(data, som, groups),
        tables.codebook_csv(data, som, groups),
        tables.codebook_cod(data, som),
        tables.rows_dat(data),
        picture.run_png(training, som, options.clusters),
        packed,
    )
    out_folder.write(options.out, dict(zip(OUTPUTS, contents, strict=True)))
    notes = [
        f"In the CSV files, the table's own column {old!r} is called {new!r}."
        for old, new in renamed_columns(data).items()
    ]
    try:
        limits.check("bytes", len(packed), limits.SAVED_RUN_BYTES)
        saved.unpack(packed).check_limits()
    except Refusal as error:
        notes.append(f"The page will not open {OUTPUTS[-1]}: {error}")
    return notes


def _summary(
    table: tables.Table, training: Run, som: somcore.Map, groups: Indices | None
) -> dict[str, Any]:
    data, settings = training.data, training.settings
    quantization, topographic = somcore.errors(som, data.inputs)
    summary = {
        "rows": len(data),
        "features": {
            column.name: {"min": column.low, "max": column.high, "missing": column.missing}
            for column in table.features()
        },
        "labels": [column.name for column in table.with_role("label")],
        "ignored": {column.name: column.reason for column in table.with_role("ignore")},
        "ignored_rows": table.left_out,
        "scaling": data.scaling,
        "shape": som.shape,
        "steps": som.step,
        "settings": {name: it for name, it in vars(settings).items() if settings.matters(name)},
        "quantization_error": quantization,
        "topographic_error": topographic,
    }
    if data.kind == "points" and settings.lattice in ("ring", "chain"):
        summary["tour_length"] = somcore.tour_length(
            som, data.inputs, data.values, data.tour_distance
        )
    if groups is not None:
        rows = np.bincount(groups.ravel(), somcore.hits(som, data.inputs).ravel())
        summary["cluster_rows"] = rows.astype(int).tolist()
    return summary


def _in_words(summary: dict[str, Any]) -> str:
    shape = " x ".join(map(str, summary["shape"]))
    facts = {
        "Rows": f"{summary['rows']:,}",
        "Features": ", ".join(summary["features"]),
        "Missing cells": f"{sum(it['missing'] for it in summary['features'].values()):,}",
        "Labels": ", ".join(summary["labels"]),
        "Left out": ", ".join(summary["ignored"]),
        "Scaling": summary["scaling"],
        "Lattice": f"{summary['settings']['lattice']}, {shape} units",
        "Steps": f"{summary['steps']:,}",
    }
    for name in ("quantization_error", "topographic_error", "tour_length"):
        if name in summary:
            digits = 15 if summary[name].is_integer() else 6  # TSPLIB's tours, to the last digit
            facts[name.replace("_", " ").capitalize()] = f"{summary[name]:.{digits}g}"
    if "cluster_rows" in summary:
        facts["Rows per cluster"] = ", ".join(map(str, summary["cluster_rows"]))
    return "\n".join(f"{name:<20}{fact}" for name, fact in facts.items() if fact)


def _say(text: str, stream: TextIO) -> None:
    """A file's text may hold terminal codes, or letters that the console lacks."""
    text = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)

"""`somlab train`: train a map on a table or a photo, print a summary and write the results."""

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import somcore
from somcore import checks, scoring, tables
from somcore.checks import Indices, Refusal
from somcore.data import Dataset
from somcore.fast import compiled
from somcore.helpers import limits
from somcore.measures import repainting
from somcore.methods import METHODS
from somcore.runs import SETTINGS, Replay, Run, saved
from somcore.runs.lengths import Length
from somcore.runs.yardstick import Yardstick
from somcore.tables.downloads import placed_csv, renamed_columns
from somlab.commands import out_folder, table_options, train_input, train_summary
from somlab.commands.terminal import progress, say

OUTPUTS = ("rows.csv", "codebook.csv", "codebook.cod", "rows.dat", "map.png", f"run{saved.SUFFIX}")
_PLACED, _REPAINTED = "placed.csv", "photo.png"
_PROGRESS_UPDATES = 50
_MOST_WEIGHTS = 50_000_000  # 400 MB, of which training and the results hold several copies
_LEAST_BYTES_A_NUMBER = 4  # a digit and a separator, in each of two files


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--steps", type=int, metavar="N", help="how long to train; the time constant follows")
    add("--epochs", type=int, metavar="N", help="the same, in passes through the rows")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--test", type=Path, metavar="FILE", help="place this table's rows, and score the map")
    add("--held-out", type=float, default=0, metavar="SHARE", help="or score it on this share")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a table, a PNG or JPEG photo, or a saved run")
    help = "a file with a label for each row of --test; may be repeated"
    add("--test-labels", type=Path, action="append", default=[], metavar="FILE", help=help)
    add("--clusters", type=int, default=0, metavar="K", help="group the units into K clusters")
    add("--json", action="store_true", help="print the summary as JSON")
    outputs = f"{', '.join(OUTPUTS)}; {_PLACED} for a test, {_REPAINTED} for a photo"
    add("--out", type=Path, metavar="DIR", help=f"write {outputs}")

    table_options.add_arguments(parser)

    add = parser.add_argument_group("the run (suited to the data unless given)").add_argument
    for name, setting in SETTINGS.items():
        among = f" One of: {', '.join(setting.choices)}." if setting.choices else ""
        add(_flag(name), metavar="VALUE", help=_ascii(setting.help + among))


def _ascii(text: str) -> str:
    """Help that any console can print."""
    return text.replace("α", "alpha").replace("σ", "sigma").replace("…", "...")


def run(options: Namespace) -> None:
    try:
        _run(options)
    except MemoryError:
        raise Refusal("There is not enough memory. Choose a smaller map or table.") from None


def _run(options: Namespace) -> None:
    if options.test_labels and not options.test:
        raise Refusal("--test-labels labels the rows of --test. For those of FILE, use --labels.")
    given = train_input.read(options)
    data, (training, steps) = given.data, _plan(options, given)
    limits.check("weights (units × features)", training.weight_count, _MOST_WEIGHTS)
    new, notes = given.opened.new_rows if given.opened else None, given.notes
    if options.test:
        new, more = train_input.read_test(options, data)
        notes = [*notes, *more]
    yardstick = Yardstick.of(given.opened.runs if given.opened else [training], all_rows=True)
    notes = [*notes, yardstick.note] if yardstick.is_common else notes
    if given.opened and len(given.opened.runs) > 1:
        notes = [*notes, "The saved run compares two maps. These results are map A's."]
    if given.opened and not options.clusters:
        options.clusters = _saved_clusters(given.opened)
    is_tested = bool(new or data.held_out)
    replay = Replay(training)
    checks.whole("The number of clusters", options.clusters, 0, replay.map.lattice.size)
    if options.out:
        names = [*OUTPUTS, _PLACED] if is_tested else [*OUTPUTS]
        names += [_REPAINTED] if data.photo_width else []
        inputs = filter(None, (options.file, options.test, *options.labels, *options.test_labels))
        size = _LEAST_BYTES_A_NUMBER * (data.values.size + training.weight_count)
        out_folder.prepare(options.out, names, inputs, size)
    for note in notes:  # now, so that a misread file costs no long run
        say(note, sys.stderr)

    converged_at = _train(replay, steps)
    som, files = replay.map, dict[str, bytes]()
    groups = somcore.clusters(som, options.clusters) if options.clusters else None
    summary = {
        "rows": len(data),
        **given.facts,
        **train_summary.of_map(training, som, groups, yardstick),
    }
    if training.settings.learning_method.converges:
        summary["converged_at"] = converged_at
    preferred = _preferred_label(options, given.opened, training)
    label = (scoring.label_to_score if new else scoring.class_column)(data, preferred)
    if is_tested or (options.clusters and label):
        placed = scoring.place(som, data, label, new, options.clusters, training.class_column)
        if match := placed.by_cluster:
            summary |= {"purity": match.purity, "v_measure": match.v_measure}
    if is_tested:
        summary["test"] = train_summary.of_test(placed, label)
        files[_PLACED] = placed_csv(placed, som)
    if given.pixels is not None:
        repainted = repainting.repaint(som, data, given.pixels)
        summary["psnr"] = repainted.psnr if repainted.psnr < math.inf else None  # JSON has no ∞
        files[_REPAINTED] = repainted.png() if options.out else b""
    display = {"label": label} if label and label == preferred else {}
    kept = saved.SavedRun((replace(training, waits_at=None),), som.step, display, new_rows=new)
    more = _write(options, kept, som, groups, files) if options.out else []
    for note in more:
        say(note, sys.stderr)
    summary["notes"] = [*notes, *more]
    text = json.dumps(summary, indent=2) if options.json else train_summary.in_words(summary)
    say(text, sys.stdout)


def _plan(options: Namespace, given: train_input.Input) -> tuple[Run, int]:
    """The run, and how many steps of it to take."""
    if options.held_out and (given.opened or given.data.photo_width):
        raise Refusal("--held-out is for a table.")
    if given.opened:
        for name in ("steps", "epochs", "scaling", *SETTINGS):
            if getattr(options, name) is not None:
                raise Refusal(f"A saved run has its own settings. Leave out {_flag(name)}.")
        return given.opened.runs[0], given.opened.steps[0]
    data, chosen = given.data, _chosen_settings(options, given.data)
    settings = tables.suggest_settings(data, **chosen)
    if options.steps is None and options.epochs is None:
        return Run(data, settings), settings.duration
    in_epochs = options.epochs is not None
    length = Length(options.epochs if in_epochs else options.steps, in_epochs)
    settings = tables.suggest_settings(data, **length.fitting_changes(data, settings) | chosen)
    return Run(data, settings), length.steps(data, settings)


def _preferred_label(options: Namespace, opened: saved.SavedRun | None, training: Run) -> str:
    """The column to score. For a saved run, `--label` overrules the one that the page showed."""
    named = options.label[0] if options.label else ""
    if opened:
        return named or opened.display.get("label") or training.class_column
    return training.class_column or named


def _saved_clusters(opened: saved.SavedRun) -> int:
    """As many as the page showed."""
    text, units = opened.display.get("clusters", ""), math.prod(opened.runs[0].settings.shape)
    return min(int(text), units) if text.isdecimal() and len(text) < 6 else 0


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _chosen_settings(options: Namespace, data: Dataset) -> dict[str, Any]:
    texts = {name: getattr(options, name) for name in SETTINGS}
    given: dict[str, Any] = {
        name: SETTINGS[name].parse(text) for name, text in texts.items() if text is not None
    }
    method = METHODS[given.get("method", "som")]
    for name in sorted(given.keys() - method.settings - {"method"}):
        users = ", ".join(key for key, it in METHODS.items() if name in it.settings)
        raise Refusal(
            f"{_flag(name)} does not apply to {method.title}. It is for --method {users}."
        )
    if method.has_classes and options.label and (named := options.label[0]) in data.labels:
        # --label also answers a question about an id, which is not to be learned.
        given.setdefault("class_column", scoring.class_column(data, named) or named)
    if "lattice" not in given:  # a size says which lattice is meant
        if given.keys() & {"rows", "columns"}:
            given["lattice"] = "grid"
        elif "length" in given:
            given["lattice"] = "ring" if data.kind == "points" else "chain"
        elif "edges" in given:
            given["lattice"] = "graph"
    return given


def _train(replay: Replay, steps: int) -> int | None:
    """Take the steps. Returns the one after which the method converged, if it did."""
    if compiled.repays_loading(steps, replay.run.weight_count):  # short stretches never ask
        compiled.load()
    som, converges = replay.map, replay.settings.learning_method.converges
    stretch, last_move = 1 if converges else max(1, steps // _PROGRESS_UPDATES), 0
    with progress(steps, "step") as count:
        while (left := steps - replay.map.step) > 0:
            before = som.w
            replay.advance(min(stretch, left))
            last_move = last_move if som.w is before else som.step
            count(min(stretch, left))
    return last_move if replay.has_converged() else None


def _write(
    options: Namespace,
    kept: saved.SavedRun,
    som: somcore.Map,
    groups: Indices | None,
    more: dict[str, bytes],
) -> list[str]:
    """Write the outputs, and return notes on them."""
    from somlab.views.output import picture

    training = kept.runs[0]
    data, packed = training.data, saved.pack(kept)
    contents = (
        tables.rows_csv(data, som, groups),
        tables.codebook_csv(data, som, groups),
        tables.codebook_cod(data, som),
        tables.rows_dat(data),
        picture.run_png(training, som, options.clusters, kept.display.get("label", "")),
        packed,
    )
    out_folder.write(options.out, dict(zip(OUTPUTS, contents, strict=True)) | more)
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

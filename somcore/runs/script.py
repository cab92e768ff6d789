"""A run as a short Python program."""

import base64
from dataclasses import fields
from functools import partial

import somcore
from somcore.lattice import Graph
from somcore.parameters import Parameters
from somcore.runs import saved
from somcore.runs.run import Run

_ARGUMENTS = [field.name for field in fields(Parameters) if field.init]
#: These are written only where they are not the default.
_RARE = ("method", "conscience", "classes", "normalize")
#: And these only with a lattice.
_OF_A_LATTICE = ("topology", "wrap", "neighborhood", "temperature")
_MOST_NUMBERS_INLINE = 2000


def script(run: Run, step: int, example: str | None = None, which: str = "a map") -> str:
    """Source that leaves the run's map at `step` in `som`. `example` names its catalog entry."""
    imports, data = _data(run, example)
    current = _arguments(first := run.settings.parameters(run.data))
    labels = ", labels=labels" if run.labels else ""
    body = [
        "som = Map(Parameters(",
        *(
            f"    {name}={code},"
            for name, code in current.items()
            if _is_worth_writing(first, name)
        ),
        "))",
    ]
    if run.start != "random":
        rows = f"data[::{run.start_stride}]" if run.start_stride > 1 else "data"
        body.append(f"som.start_from({rows}, {run.start!r}{labels})")
    train = partial(run.settings.learning_rule.call.format, labels=labels)
    done = 0
    for at, settings in run.periods.items():
        if at > step:
            break
        if at > done:
            body.append(train(steps=at - done))
        before, current, done = current, _arguments(settings.parameters(run.data)), at
        body += [f"som.move_unit({unit}, {to})  # dragged" for unit, to in run.drags.get(at, ())]
        if at == step:
            break
        if changes := [f"{name}={code}" for name, code in current.items() if code != before[name]]:
            body.append(f"som.tune({', '.join(changes)})")
        if at in run.chosen_inputs:
            row = run.chosen_inputs[at]
            label = f", labels=[labels[{row}]]" if labels else ""
            body.append(f"som.train(data[[{row}]], steps=1{label})  # a chosen input")
            done += 1
    if step > done:
        body.append(train(steps=step - done))
    program = "\n".join(body)
    used = ", ".join(
        name for name in somcore.__all__ if name[0].isupper() and f"{name}(" in program
    )
    return (
        f'"""Rebuilds {which} from SOM Lab at step {step}."""\n\n'
        f"{imports}\nfrom somcore import {used}, quantization_error\n\n{data}\n\n{program}\n\n"
        'print("Quantization error:", quantization_error(som, data))\n'
    )


def _is_worth_writing(parameters: Parameters, name: str) -> bool:
    if name in _RARE:
        return getattr(parameters, name) != getattr(Parameters, name)
    return parameters.learning_method.has_lattice or name not in _OF_A_LATTICE


def _arguments(parameters: Parameters) -> dict[str, str]:
    """The source of each argument. `ascii` makes a literal of any text."""
    arguments = {name: ascii(getattr(parameters, name)) for name in _ARGUMENTS}
    if isinstance(graph := parameters.topology, Graph):
        edges = [(graph.nodes[a], graph.nodes[b]) for a, b in graph.edges]
        arguments["topology"] = f"Graph({graph.nodes!a}, {edges!a})"
    return arguments


def _data(run: Run, example: str | None) -> tuple[str, str]:
    """The imports, and the statements that define the scaled inputs and any labels."""
    if example:
        dataset = f"CATALOG[{example!a}].load({run.settings.seed})"
        load = f"data = {dataset}.inputs"
        if run.labels:
            load += f"\nlabels = {dataset}.labels[{run.class_column!a}]"
        return "from somcore.catalog import CATALOG", load
    if run.data.training_inputs.size <= _MOST_NUMBERS_INLINE:
        rows = "".join(f"    {row},\n" for row in run.data.training_inputs.tolist())
        labels = f"\nlabels = {run.labels!a}" if run.labels else ""
        return "from numpy import array, nan", f"data = array([\n{rows}]){labels}"
    packed = base64.b64encode(saved.pack(saved.SavedRun((run,), 0))).decode()
    text = "\n".join(packed[start : start + 96] for start in range(0, len(packed), 96))
    labels = "\nlabels = run.labels" if run.labels else ""
    return (
        "from base64 import b64decode\n\nfrom somcore.runs.saved import unpack",
        f'run = unpack(b64decode("""\n{text}\n""")).runs[0]\n'
        f"data = run.data.training_inputs{labels}",
    )

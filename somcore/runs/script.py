"""A run as a short Python program."""

import base64
from dataclasses import fields

import somcore
from somcore.lattice import Graph
from somcore.parameters import Parameters
from somcore.runs import saved
from somcore.runs.run import Run

_ARGUMENTS = [field.name for field in fields(Parameters) if field.init]
_MOST_NUMBERS_INLINE = 2000


def script(run: Run, step: int, example: str | None = None, which: str = "a map") -> str:
    """Source that leaves the run's map at `step` in `som`. `example` names its catalog entry."""
    imports, data = _data(run, example)
    current = _arguments(run.settings.parameters(run.data))
    body = [
        "som = Map(Parameters(",
        *(f"    {name}={code}," for name, code in current.items()),
        "))",
    ]
    if run.settings.start != "random":
        rows = f"data[::{run.start_stride}]" if run.start_stride > 1 else "data"
        body.append(f"som.start_from({rows}, {run.settings.start!r})")
    train = run.settings.learning_rule.call
    done = 0
    for at, settings in run.periods.items():
        if at >= step:
            break
        if at > done:
            body.append(train.format(steps=at - done))
        before, current, done = current, _arguments(settings.parameters(run.data)), at
        if changes := [f"{name}={code}" for name, code in current.items() if code != before[name]]:
            body.append(f"som.tune({', '.join(changes)})")
        if at in run.chosen_inputs:
            body.append(f"som.train(data[[{run.chosen_inputs[at]}]], steps=1)  # a chosen input")
            done += 1
    if step > done:
        body.append(train.format(steps=step - done))
    program = "\n".join(body)
    used = ", ".join(
        name for name in somcore.__all__ if name[0].isupper() and f"{name}(" in program
    )
    return (
        f'"""Rebuilds {which} from SOM Lab at step {step}."""\n\n'
        f"{imports}\nfrom somcore import {used}, quantization_error\n\n{data}\n\n{program}\n\n"
        'print("Quantization error:", quantization_error(som, data))\n'
    )


def _arguments(parameters: Parameters) -> dict[str, str]:
    """The source of each argument. `ascii` makes a literal of any text."""
    arguments = {name: ascii(getattr(parameters, name)) for name in _ARGUMENTS}
    if isinstance(graph := parameters.topology, Graph):
        edges = [(graph.nodes[a], graph.nodes[b]) for a, b in graph.edges]
        arguments["topology"] = f"Graph({graph.nodes!a}, {edges!a})"
    return arguments


def _data(run: Run, example: str | None) -> tuple[str, str]:
    """The imports and the statement that define `data`, the scaled inputs."""
    if example:
        load = f"data = CATALOG[{example!a}].load({run.settings.seed}).inputs"
        return "from somcore.catalog import CATALOG", load
    if run.data.training_inputs.size <= _MOST_NUMBERS_INLINE:
        rows = "".join(f"    {row},\n" for row in run.data.training_inputs.tolist())
        return "from numpy import array, nan", f"data = array([\n{rows}])"
    packed = base64.b64encode(saved.pack(saved.SavedRun((run,), 0))).decode()
    text = "\n".join(packed[start : start + 96] for start in range(0, len(packed), 96))
    return (
        "from base64 import b64decode\n\nfrom somcore.runs.saved import unpack",
        f'data = unpack(b64decode("""\n{text}\n""")).runs[0].data.training_inputs',
    )

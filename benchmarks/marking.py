"""How long `somlab mark` takes over a zip file of 300 hand-ins of the sample assignment.

python benchmarks/marking.py
"""

import io
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from somcore.exercises import Solution
from somcore.exercises.answers import cell
from somcore.exercises.solution import Epoch, moved_nodes
from somlab.assignment import hand_in, maps
from somlab.assignment.answers import Answer, ChosenMap, Trial
from somlab.assignment.files import assignments
from somlab.assignment.tasks import Assignment, ExerciseTask, ExperimentTask, MapTask, Task
from somlab.course.options import COURSE
from somlab.experiments.outcome import Outcome

STUDENTS, MAP_STEPS = 300, 5000
os.environ[COURSE] = str(Path(__file__).parents[1] / "assets" / "course")


def entries(task: ExerciseTask, number: str, slips: bool) -> dict[str, str]:
    exercise, cells = task.exercise(number), {}
    for step in Solution(exercise).steps(1, len(task.steps(exercise))):
        after = step.after
        if isinstance(step, Epoch):
            for index, winner in enumerate(step.winners):
                cells[cell(step.t, "winners", index)] = exercise.names[winner]
            if slips:
                after = after.round()
        else:
            cells[cell(step.t, "winner")] = exercise.names[step.winner]
            for node, distance in enumerate(step.distances):
                cells[cell(step.t, "distances", node)] = f"{distance:.2f}"
            if slips:
                after = (step.before + step.input) / 2
        for node in moved_nodes(step):
            cells[cell(step.t, "weights", node)] = str(after[node].round(3).tolist())
    return cells


def answer(task: Task, number: str) -> Answer:
    """A third of the class makes a slip."""
    given = Answer("Some words. " * 40, task.ask, number=number, edition=task.edition)
    if isinstance(task, ExerciseTask):
        return replace(given, words="", cells=entries(task, number, int(number) % 3 == 0))
    if isinstance(task, ExperimentTask):
        outcome = Outcome(task.seed(number), task.experiment.steps, ["A", "B"], [])
        return replace(given, trial=Trial(task.experiment.options[0], False, outcome))
    if isinstance(task, MapTask):
        start = task.start(number)
        run = start.runs[0].edited(0, "distance_factor", 3.0)
        keys = maps.link_keys(start.source, run, MAP_STEPS, start.display)
        return replace(given, map=ChosenMap(keys, "", [], "map"))
    return given


def file_of(assignment: Assignment, number: str, picture: bytes) -> bytes:
    editions = {task.key: task.edition for task in assignment.tasks}
    answers = {task.key: answer(task, number) for task in assignment.tasks}
    signed = (number, f"Student {number}", time.time())
    made = hand_in.HandIn(assignment.name, assignment.edition, *signed, editions, answers)
    return hand_in.write(assignment, made, {"map": picture})


def main() -> None:
    noise = np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)
    Image.fromarray(noise).save(picture := io.BytesIO(), "PNG")  # about as large as a real one
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(source := Path(scratch, "class.zip"), "w", zipfile.ZIP_DEFLATED) as it:
            for number in map(str, range(1, STUDENTS + 1)):
                content = file_of(assignments()["week_3"], number, picture.getvalue())
                it.writestr(f"{number}.html", content)
        for name, numba in (("NumPy alone", "0"), ("With Numba", "1")):
            command = [sys.executable, "-m", "somlab", "mark", source, "--out", Path(scratch, name)]
            began, used = time.perf_counter(), os.times().children_user
            subprocess.run(command, env=os.environ | {"SOMCORE_NUMBA": numba}, check=True)
            cpu = os.times().children_user - used
            print(f"{name}: {time.perf_counter() - began:.0f} s, of which {cpu:.0f} s on the CPU")


if __name__ == "__main__":
    main()

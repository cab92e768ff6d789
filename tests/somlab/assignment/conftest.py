"""A student at an assignment of five tasks, and a teacher who marks what they hand in."""

import base64
import csv
import io
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

from somcore.exercises import Solution
from somlab import cli
from somlab.assignment.files import assignments

LINK = "page=assignment&assignment=week_3"
SAMPLE = Path(__file__).parents[3] / "assets/course/week_3.assignment.toml"
Image.new("RGB", (2, 2)).save(_picture := io.BytesIO(), "PNG")
PNG = _picture.getvalue()


class Student:
    def __init__(self, tab):
        self.tab, self.work = tab, tab.tab.work
        self.assignment = assignments()["week_3"]

    @property
    def view(self):
        return self.tab.page.view

    def go(self, task=0):
        self.tab.navigate(f"{LINK}&task={task}" if task else LINK)
        return self.view

    def sign(self, number, name="Ada"):
        self.tab.send(self.go().signing, "name", name)
        self.tab.send(self.view.signing, "number", number)
        return self

    @property
    def left(self):
        """What the overview says of each task."""
        return re.findall(r"<span>(.*?)</span>", self.go().tasks.html)

    def exercise(self, task, number):
        return self.assignment.tasks[task - 1].exercise(number)

    def type(self, field, text, **options):
        self.tab.send(self.view.form, "answer", field, text, **options)

    def solve(self, task, number, leaves_out_h=False):
        """Types the right answers for that student number."""
        exercise, _ = self.exercise(task, number), self.go(task)
        for t in self.assignment.tasks[task - 1].steps(exercise):
            self.tab.send(self.view.steps, "go", str(t))
            step = Solution(exercise).step(t)
            if exercise.takes_means:
                for index, winner in enumerate(step.winners):
                    self.type(f"winners {index}", exercise.names[winner])
            else:
                self.type("winner", exercise.names[step.winner])
                for node, distance in enumerate(
                    -step.distances if exercise.metric == "dot" else step.distances
                ):
                    self.type(f"distances {node}", f"{distance:.2f}")
            for node, (before, after) in enumerate(zip(step.before, step.after, strict=True)):
                if (before != after).any():
                    weights = (before + step.input) / 2 if leaves_out_h else after
                    self.type(f"weights {node}", f"({', '.join(f'{it:.4f}' for it in weights)})")

    def write(self, task, words):
        self.tab.send(self.go(task).writing, "write", words)

    def reach(self, bench, channel, step):
        channel.handlers["hello"]()
        bench.seek(step)
        self.wait(bench, channel)

    def wait(self, bench, channel):
        channel.handlers["hello"]()
        while bench.goal is not None:
            self.tab.tick()

    def experiment(self, option=2, task=3):
        shown = self.go(task).shown
        self.tab.send(shown.slots["question"], "predict", str(option))
        self.reach(shown.bench, shown.console.channel, shown.experiment.steps)

    def make_map(self, step=5000, task=4, **changes):
        lab = self.go(task).lab
        self.wait(lab.bench, lab.console.channel)
        lab.bench.restart(**changes)
        self.reach(lab.bench, lab.console.channel, step)
        self.hand_in_map()

    def hand_in_map(self):
        self.view.choosing.handlers["hand in"]()
        for sender, do, values in list(self.tab.messages):
            if do == "figure":
                sender.handlers["figure"](values["number"], PNG)
        self.tab.settle()

    def do_all(self, number, distance_factor=3.0):
        self.solve(1, number)
        self.solve(2, number)
        self.experiment()
        self.make_map(distance_factor=distance_factor)
        for task in (3, 4, 5):
            self.write(task, f"My answer to {task}.")
        return self

    def download(self):
        self.tab.downloads.clear()
        self.tab.send(self.go().files, "download")
        [content] = self.tab.downloads.values()
        return content


@pytest.fixture
def sample_course(course):
    """The course, with the assignment that it ships with."""
    shutil.copy(SAMPLE, course)
    return course


@pytest.fixture
def course(course):
    shutil.copy(Path(__file__).with_name("five_tasks.toml"), course / SAMPLE.name)
    return course


@pytest.fixture
def student(course, session):
    def arrive(number="", name="Ada", storage=None):
        made = Student(session(LINK, storage))
        return made.sign(number, name) if number else made

    return arrive


@pytest.fixture
def change(course):
    """The teacher edits a file of the course, and starts again."""

    def edit(old, new, file="week_3.assignment.toml"):
        text = (course / file).read_text("utf-8")
        assert old in text
        (course / file).write_text(text.replace(old, new), "utf-8")
        assignments.cache_clear()

    return edit


@pytest.fixture
def tampered():
    """A hand-in whose data `edit` has changed."""

    def make(content, edit):
        [encoded] = re.findall(rb'somlab-report" content="(.*?)"', content)
        data = json.loads(base64.b64decode(encoded))
        edit(data["assignment"])
        return content.replace(encoded, base64.b64encode(json.dumps(data).encode()))

    return make


@dataclass
class Marked:
    out: Path
    printed: str

    @property
    def rows(self):
        with (self.out / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def points(self):
        """For each student, the cells of the tasks."""
        return [[it for name, it in row.items() if name.startswith("Task")] for row in self.rows]

    @property
    def answers(self):
        return (self.out / "answers.html").read_text("utf-8")

    def feedback(self, number):
        [path] = (self.out / "feedback").glob(f"{number}-*")
        return path.read_text("utf-8")


@pytest.fixture
def mark(course, tmp_path, capsys):
    def run(files, source="", out="out"):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        options = ["--course", str(course), "--out", str(tmp_path / out)]
        assert cli.main(["mark", str(tmp_path / "in" / source), *options]) == 0
        return Marked(tmp_path / out, capsys.readouterr().out)

    return run

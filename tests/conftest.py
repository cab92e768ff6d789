"""A session without a server or a browser: the test turns the event loop's crank."""

import json
import re
import shutil
import uuid
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from somcore.catalog import CATALOG
from somlab.assignment.files import assignments
from somlab.course import folder, options
from somlab.experiments.files import course_experiments, experiments
from somlab.lab.page import LabPage
from somlab.lab.tasks.panel import TASKS
from somlab.runtime.host import Host, Ticket
from somlab.runtime.messaging.script import Script
from somlab.runtime.rationing.pacing import FrameBudget
from somlab.shell.session import Shell
from somlab.ui.tab import Tab
from somlab.worksheet.links import examples

SAMPLE_COURSE = Path(__file__).parents[1] / "assets" / "course"
KEPT_ACTIONS = ("edit", "answer", "draw")


class Crank(Host):
    """A host on which nothing happens until the test says so, and jobs take no time."""

    def __init__(self):
        self.due, self.timers = [], []

    def call_later(self, callback, seconds=0):
        self.due.append(callback)

    call_in_turn = call_later

    def repeat(self, callback, seconds):
        self.timers.append(callback)
        return lambda: self.timers.remove(callback)

    def submit(self, job, arguments, done, lengthy):
        future = Future()
        try:
            future.set_result(job(*arguments))
        except Exception as error:
            future.set_exception(error)
        self.call_later(lambda: done(future))
        return Ticket()

    def close(self):
        pass


class Storage:
    """What a browser keeps for all its tabs."""

    def __init__(self, documents=()):
        self.parts, self.journal, self.files = {}, [], {}
        self.documents = list(documents)  # of release 0.2

    def enter(self, name, action, arguments, is_file):
        entry = {"id": uuid.uuid4().hex, "from": name, "action": action, "isFile": is_file}
        if is_file:
            *arguments, self.files[entry["id"]] = arguments
        self.journal.append(entry | {"args": list(arguments)})
        return self.journal[-1]

    def store(self, changes, confirmed):
        for key, change in changes.items():
            part, fields = change["part"], change["fields"]
            if not part:
                self.parts.pop(key, None)
                continue
            if key in self.parts and fields is not None:
                changed = {name: part["value"][name] for name in fields}
                part["value"] |= self.parts[key]["value"] | changed
            self.parts[key] = part
        self.journal = [entry for entry in self.journal if entry["id"] not in confirmed]
        listed = {file for part in self.parts.values() for file in part["files"]}
        listed |= {entry["id"] for entry in self.journal}
        self.files = {file: content for file, content in self.files.items() if file in listed}


class Session:
    active = None  # the one whose callbacks run, and so whose components are being made

    def __init__(self, query, messages, storage):
        self.host, self.messages, self.storage = Crank(), messages, storage
        Session.active = self
        self.tab = Tab(self.host)
        self.shell = Shell(self.tab, {"page": "learn"} | query)
        self.acknowledging, self.warnings, self.downloads, self.frames = True, [], {}, []
        self.notices = []
        self.tab.handlers["ready"]()
        self._stores = 0
        kept = {"parts": storage.parts, "journal": storage.journal, "documents": storage.documents}
        storage.documents = []
        self.tab.work.handlers["open"]("", json.dumps(kept).encode())
        self.show_page()

    @property
    def page(self):
        return self.shell.page

    @property
    def bench(self):
        return self.page.bench

    @property
    def overlays(self):
        return self.page.console.overlays

    def wake(self):
        """The tab comes to the front, and hears what others have stored."""
        Session.active = self
        parts = dict.fromkeys(self.tab.work.parts()) | self.storage.parts
        news = {"parts": parts, "confirmed": [], "heard": self._stores}
        self.tab.work.handlers["changed"]("", json.dumps(news).encode())
        self.settle()

    def navigate(self, query):
        """As a link within the site, Back or Forward."""
        Session.active = self
        self.shell.navigate(query)
        self.show_page()

    @property
    def timers(self):
        return list(self.host.timers)

    def show_page(self, name=None):
        Session.active = self
        if name:
            self.shell.open(name)
        if hasattr(self.page, "console"):
            self.page.console.channel.handlers["hello"]()
        self.settle()

    @property
    def slots(self):
        """The Lab's include those of its fold and of every task, open or not."""
        slots = self.page.console.controls.slots
        if isinstance(self.page, LabPage):
            Session.active = self
            self.page.folds.unfold("more_settings")
            for name in TASKS:
                slots = slots | self.page.tasks.get(name).slots
        return slots

    def open_task(self, name):
        self.tell("task names", "open", name)
        return self

    def download(self, file):
        """A file of the Lab's Download task."""
        self.tell("downloads", "file", file)

    def widget(self, slot):
        return self.slots[slot]

    def words(self, slot):
        """What a component says, without its markup."""
        html = re.sub("</?b>", "", self.widget(slot).html)
        return " ".join(re.sub("<[^>]*>", " ", html).split())

    def press(self, label):
        (button,) = (it for it in self.slots.values() if getattr(it, "label", "") == label)
        button.clicks += 1
        self.settle()

    def set(self, slot, value):
        if slot in ("rows", "columns", "length", "units"):
            self.tell("size", "set", slot, value)
        else:
            self.widget(slot).value = value
            self.settle()

    def tell(self, slot, action, *arguments):
        self.send(self.widget(slot), action, *arguments)

    def send(self, component, action, *arguments, hung=False):
        """As the browser does: what is typed, drawn or uploaded goes into the journal first."""
        Session.active = self
        is_file = bool(arguments) and isinstance(arguments[-1], bytes)
        if not getattr(component, "journal", "") or not (is_file or action in KEPT_ACTIONS):
            component.handlers[action](*arguments)
        else:
            entry = self.storage.enter(component.journal, action, arguments, is_file)
            if hung:
                return
            if is_file:
                component.handlers["journaled file"](json.dumps(entry), arguments[-1])
            else:
                component.handlers["journaled"](entry)
        self.settle()

    @property
    def address(self):
        if not hasattr(self.page, "console"):
            return f"page={self.shell.current}"
        return f"{self.page.console.reporter.summary()['address']}&step={self.bench.step}"

    def tick(self):
        for timer in self.timers:
            timer()
        self.settle()

    def settle(self):
        """Run what is due at once, and any replay to its end, answering as a browser would."""
        Session.active = self
        while True:
            bench, tuner = getattr(self.page, "bench", None), getattr(self.page, "tuner", None)
            replaying = (bench and bench.goal is not None) or (tuner and tuner.replaying)
            if replaying and not self.page.console.channel.listening:  # it has just been opened
                self.page.console.channel.handlers["hello"]()
            due, self.host.due = self.host.due, []
            if not (due or self.host.due or self.messages):
                return
            for callback in due:
                callback()
            while self.messages:
                self._receive(*self.messages.pop(0))

    def _receive(self, sender, do, values):
        if do == "frames":
            self.frames.append(values)
            if self.acknowledging:
                sender.handlers["played"](values["number"])
        elif do == "notice":
            (self.warnings if values["problem"] else self.notices).append(values["text"])
        elif do == "download":
            self.downloads[values["name"]] = values["content"]
        elif do == "store":
            self._stores = values["number"]
            self.storage.store(json.loads(values["changes"]), values["confirmed"])
            if values["awaited"]:
                sender.handlers["stored"](values["number"])
        elif do == "endTyping":
            sender.handlers["typing ended"]()
        elif do == "keepFile":
            self.storage.files[values["id"]] = values["content"]
        elif do == "fetchFile":
            sender.handlers["file"](values["id"], self.storage.files.get(values["id"]))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of the sample course, which is read when it is first needed."""

    def forget():
        for cached in (folder.current, course_experiments, experiments, examples, assignments):
            cached.cache_clear()
        for name in [name for name in CATALOG if name.startswith(folder.PREFIX)]:
            del CATALOG[name]

    monkeypatch.setenv(options.COURSE, str(shutil.copytree(SAMPLE_COURSE, tmp_path / "course")))
    forget()
    yield tmp_path / "course"
    forget()


@pytest.fixture
def table():
    """Makes a CSV file of whole numbers, with `last` added to its last cell."""

    def make(columns, rows=40, last=0):
        values = np.random.default_rng(0).integers(100, size=(rows, columns))
        values[-1, -1] += last
        lines = [[f"c{at}" for at in range(columns)], *values]
        return "\n".join(",".join(map(str, line)) for line in lines).encode()

    return make


@pytest.fixture
def session(monkeypatch, caplog):
    """`session("net=space")` opens a tab, or with `storage` reloads one. A logged fault fails."""
    inbox_of, opened = {}, []
    monkeypatch.setattr(FrameBudget, "seconds", lambda *_: 0.03)
    original = Script.__init__

    def remember_inbox(script, **params):
        original(script, **params)
        inbox_of[id(script)] = Session.active.messages

    def post(script, do, **values):
        inbox_of[id(script)].append((script, do, values))

    monkeypatch.setattr(Script, "__init__", remember_inbox)
    monkeypatch.setattr(Script, "post", post)

    def open_tab(query="", storage=None):
        keys = dict(parse_qsl(query, keep_blank_values=True))
        tab = Session(keys, [], storage or Storage())
        opened.append(tab.tab.memory)
        return tab

    yield open_tab
    for memory in opened:  # all tabs share one budget, which the next test finds empty
        memory.release()
    assert not [it.exc_info or it.msg for it in caplog.get_records("call") if it.name == "somlab"]


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time of day, and the workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None

"""A session without a server or a browser: the test turns the event loop's crank."""

import base64
from concurrent.futures import Future
from urllib.parse import parse_qsl

import pytest

from somlab.runtime.host import Host
from somlab.runtime.pacing import Account
from somlab.runtime.script import Script
from somlab.shell.session import Shell
from somlab.ui.tab import Tab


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

    def close(self):
        pass


class Session:
    def __init__(self, query, messages, storage):
        self.host, self.messages, self.storage = Crank(), messages, storage
        self.tab = Tab(self.host)
        self.shell = Shell(self.tab, {"page": "learn"} | query)
        self.acknowledging, self.warnings, self.downloads, self.frames = True, [], {}, []
        self.sent = {}
        self.tab.handlers["ready"]()
        self.show_page()

    @property
    def page(self):
        return self.shell.pages[self.shell.current]

    @property
    def bench(self):
        return self.page.bench

    @property
    def timers(self):
        return list(self.host.timers)

    def show_page(self, name=None):
        if name:
            self.shell.open(name)
        if hasattr(self.page, "console"):
            self.page.console.channel.handlers["hello"]()
        self.settle()

    def widget(self, slot):
        return self.page.console.controls.slots[slot]

    def press(self, label):
        self.widget(label).clicks += 1
        self.settle()

    def set(self, slot, value):
        self.widget(slot).value = value
        self.settle()

    def tell(self, slot, action, *arguments):
        if arguments and isinstance(arguments[-1], bytes):
            self.sent[arguments[0]] = arguments[1]
        self.widget(slot).handlers[action](*arguments)
        self.settle()

    def tick(self):
        for timer in self.timers:
            timer()
        self.settle()

    def settle(self):
        """Run what is due at once, and any replay to its end, answering as a browser would."""
        while True:
            replaying = getattr(self.page, "bench", None) and self.bench.goal is not None
            due, self.host.due = self.host.due, []
            if replaying:
                due += self.timers
            if not due and not self.messages:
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
        elif do == "notice" and values["problem"]:
            self.warnings.append(values["text"])
        elif do == "download":
            self.downloads[values["name"]] = values["content"]
        elif do == "keep":
            self.storage[values["key"]] = base64.b64decode(values["content"])
        elif do == "keepSent":
            self.storage[values["key"]] = self.sent[values["name"]]
        elif do == "recall":
            key = values["key"]
            sender.handlers[f"recalled {key}"](key, self.storage.get(key, b""))


@pytest.fixture
def session(monkeypatch, caplog):
    """`session("net=space")` opens a tab, or with `storage` reloads one. A logged fault fails."""
    inboxes = []
    monkeypatch.setattr(Account, "available", lambda *_: 0.03)
    monkeypatch.setattr(Script, "post", lambda self, do, **it: inboxes[-1].append((self, do, it)))

    def open_tab(query="", storage=None):
        inboxes.append([])
        return Session(dict(parse_qsl(query)), inboxes[-1], {} if storage is None else storage)

    yield open_tab
    assert not [it.exc_info or it.msg for it in caplog.get_records("call") if it.name == "somlab"]

"""Real worker processes. The jobs are the standard library's, which a new process can import."""

import os
import queue
import time

import pytest
from bokeh.document import Document

from somcore import Refusal
from somlab.runtime import progress
from somlab.runtime.server import workers
from somlab.runtime.server.host import ServerHost

FOREVER = "import time\nwhile True: time.time()"
LARGE = {"ballast": bytes(2_000_000)}


@pytest.fixture
def submit():
    """Returns a job's ticket, and a function that waits for its outcome."""
    tickets = []

    def submit(job, *arguments, lengthy=False):
        outcomes = queue.Queue()
        tickets.append(workers.submit(job, arguments, outcomes.put, lengthy))
        return tickets[-1], lambda: outcomes.get(timeout=60).result()

    yield submit
    for ticket in tickets:
        ticket.cancel()


def until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("It never happened.")


def test_a_small_job_passes_large_ones_which_end_when_canceled(submit):
    endless = [submit(exec, FOREVER, LARGE)[0] for _ in range(4)]
    _, fifth = submit(eval, "len(ballast)", LARGE)
    assert submit(pow, 2, 10)[1]() == 1024
    # The queues are the process's, so another test's canceled job may still be ending.
    until(lambda: [ticket.ahead for ticket in endless] == [0, 0, 2, 3])
    for ticket in endless:
        ticket.cancel()
    assert fifth() == 2_000_000


def test_a_job_with_a_free_worker_is_told_of_none_ahead(submit):
    for _ in range(5):
        first, first_result = submit(len, LARGE)
        first_result()
        until(lambda queue=first.queue: not queue.busy)
        jobs = [submit(len, LARGE) for _ in range(2)]
        assert [ticket.ahead for ticket, _ in jobs] == [0, 0]
        assert [result() for _, result in jobs] == [1, 1]


def test_a_closed_tabs_jobs_end(submit):
    host = ServerHost(Document())
    tickets = [host.submit(exec, (FOREVER,), print, lengthy=True) for _ in range(3)]
    until(lambda: tickets[2].ahead == 2)
    host.close()
    assert submit(pow, 2, 10, lengthy=True)[1]() == 1024
    until(lambda: not tickets[0].queue.busy)


def test_a_job_that_only_looked_small_makes_way(submit, monkeypatch):
    monkeypatch.setattr(workers, "OVERDUE_SECONDS", 0.2)
    for _ in range(3):
        submit(exec, FOREVER)
    assert submit(pow, 2, 10)[1]() == 1024


def test_a_dead_worker_fails_only_its_own_job(submit):
    _, fatal = submit(os._exit, 1)
    others = [submit(pow, 2, power)[1] for power in range(5)]
    assert [result() for result in others] == [1, 2, 4, 8, 16]
    with pytest.raises(Refusal, match="Try again"):
        fatal()


def test_a_job_reports_its_progress_and_its_error(submit):
    ticket, _ = submit(exec, f"from {progress.__name__} import *\nreport(0.25)\n{FOREVER}")
    until(lambda: ticket.share == 0.25)
    with pytest.raises(ZeroDivisionError):
        submit(divmod, 1, 0)[1]()
    with pytest.raises(TypeError, match="pickle"):
        submit(eval, "__import__('threading').Lock()")[1]()

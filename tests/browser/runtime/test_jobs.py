"""Channels, pauses, cancellation, and the replacement of a worker that hangs or dies."""

from textwrap import dedent

import pytest

from harness.probe import SnippetError, run_python
from harness.workers import watch_workers

# `log` gathers all that happens to the jobs given to `submit`; `until` waits for one entry.
HELPERS = """() => {
  window.log = [];
  window.runtime = solverlab.runtime;
  window.submit = (channel, name, code) => runtime.submit(channel, {
    request: () => (log.push(`${name} sent`), { code }),
    onMessage: (data, buffer) => log.push(`${name} ${buffer ? new Uint8Array(buffer) : data}`),
    onDone: () => log.push(`${name} done`),
    onError: (message) => log.push(`${name} error ${message}`),
  });
  window.until = async (start) => {
    for (let waits = 0; waits < 6000; waits++) {
      if (log.some((entry) => entry.startsWith(start))) return log;
      await new Promise((wake) => setTimeout(wake, 20));
    }
    throw new Error(`No "${start}" in ${log}`);
  };
}"""
ENDLESS = "def job():\n  yield '1', None\n  while True: yield None\njob()"
STUCK = "def job():\n  yield '1', None\n  while True: pass\njob()"
# The watchdog counts ticks of an interval, so a quicker interval shortens its deadlines.
ADJUSTABLE_TICKS = """(() => {
  const original = setInterval;
  window.setInterval = (tick, ms) => original(() => {
    for (let i = 0; i < (window.haste && solverlab.runtime.status.state === "ready" ? 10 : 1); i++)
      tick();
  }, ms);
})()"""


@pytest.fixture
def jobs(shared_page):
    shared_page.evaluate(HELPERS)
    run_python(shared_page, "1")
    return shared_page


@pytest.fixture
def fresh(page, probe):
    watch_workers(page)
    page.add_init_script(ADJUSTABLE_TICKS)
    page.goto(probe)
    page.evaluate(HELPERS)
    run_python(page, "1")
    return page


def play(page, script, *code):
    return page.evaluate(f"async (code) => {{ {script} }}", list(code))


def test_messages_arrive_in_order_with_their_buffers(jobs):
    pixels = "memoryview(numpy.arange(4, dtype='u1').reshape(1, 2, 2))"
    code = f"import numpy\n(m for m in [('7', None), None, ('0', {pixels}), ('0', b'\\x09')])"
    log = play(jobs, "submit('a', 'A', code[0]); return until('A done')", code)
    assert log == ["A sent", "A 7", "A 0,1,2,3", "A 9", "A done"]


def test_only_the_newest_submission_waits(jobs):
    script = "for (const n of [1, 2, 3, 4]) submit('a', `J${n}`, `${n}`); return until('J4 done')"
    assert play(jobs, script) == ["J1 sent", "J1 1", "J4 sent", "J4 4", "J4 done"]


def test_a_newer_request_closes_the_running_job(jobs):
    code = dedent("""
        def job():
            try:
                yield '1', None
                while True: yield None
            finally:
                attachments['closed'] = True
        job()
    """)
    script = """submit('a', 'A', code[0]); await until('A 1');
        submit('a', 'B', "attachments.pop('closed')"); return until('B done')"""
    assert play(jobs, script, code) == ["A sent", "A 1", "B sent", "B true", "B done"]


def test_other_channels_run_while_a_long_job_pauses(jobs):
    script = """submit('a', 'A', code[0]); await until('A 1');
        submit('b', 'B', '2'); await until('B done'); runtime.cancel('a');
        submit('a', 'C', '3'); return until('C done')"""
    log = play(jobs, script, ENDLESS)
    assert log == ["A sent", "A 1", "B sent", "B 2", "B done", "C sent", "C 3", "C done"]


def test_an_exception_is_reported_and_python_lives_on(python):
    with pytest.raises(SnippetError, match="ZeroDivisionError"):
        python("1 / 0")
    with pytest.raises(SnippetError, match="RecursionError"):
        python("def f(): f()\nf()")
    assert python("2") == 2


def test_a_killed_worker_is_replaced_with_its_attachments_and_jobs(fresh):
    script = """runtime.attach('file', new Uint8Array([5, 6])); workers[0].terminate();
        submit('a', 'A', "list(attachments['file'])"); return until('A done')"""
    assert play(fresh, script) == ["A sent", "A sent", "A 5,6", "A done"]
    assert fresh.evaluate("workers.length") == 2


def test_stop_ends_a_job_that_never_pauses_and_spares_the_others(fresh):
    script = """submit('a', 'A', code[0]); await until('A 1'); submit('b', 'B', '2');
        runtime.cancel('a'); return until('B done')"""
    assert play(fresh, script, STUCK) == ["A sent", "A 1", "B sent", "B sent", "B 2", "B done"]


def test_a_job_past_its_deadline_gets_one_more_try(fresh):
    script = "window.haste = true; submit('a', 'A', code[0]); return until('A error')"
    log = play(fresh, script, STUCK)
    assert log.count("A sent") == 2
    assert "stopped answering" in log[-1]
    fresh.evaluate("window.haste = false")
    assert run_python(fresh, "3") == 3


def test_a_crash_of_the_interpreter_is_survived(fresh):
    with pytest.raises(SnippetError, match="Python stopped"):
        run_python(fresh, "import os\nos.abort()")
    assert run_python(fresh, "3") == 3


def test_a_worker_that_keeps_crashing_is_not_replaced_forever(fresh):
    fresh.evaluate("""() => new Promise((resolve) => {
      const crash = () => workers.at(-1).dispatchEvent(new ErrorEvent("error", { message: "x" }));
      runtime.subscribe(({ state }) => state === "ready" && setTimeout(crash));
      runtime.subscribe(({ state }) => state === "failed" && resolve());
      crash();
    })""")
    assert fresh.evaluate("[workers.length, runtime.status.reason]") == [3, "Python stopped: x"]


def test_release_frees_the_worker_and_the_next_job_restarts_it(fresh):
    script = "runtime.attach('file', new Uint8Array([5])); runtime.release(); return runtime.status"
    assert play(fresh, script)["state"] == "idle"
    assert run_python(fresh, "list(attachments['file'])") == [5]
    assert fresh.evaluate("workers.length") == 2

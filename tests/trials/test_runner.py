"""Lanes, faults, progress and retries, on jobs that make no call."""

import asyncio
from functools import partial

import pytest

from benchmarks.bots import Bot
from callgauge.errors import UsageError
from callgauge.live.transport import Dial, LineFault
from callgauge.trials.dialer import Dialer
from callgauge.trials.faults import StallFault
from callgauge.trials.limits import Limits
from callgauge.trials.runner import Runner
from callgauge.trials.target import Target


def ran(errors, lanes=1, **options):
    """Run a job for each of `errors`, which raises it. Give the failures, progress and lanes."""
    told, running, most = [], set(), []

    async def job(number, error):
        running.add(number)
        await asyncio.sleep(0)
        most.append(len(running))
        running.remove(number)
        if error:
            raise error

    with Runner(Target(), Limits(lanes), lambda done, _: told.append(done), **options) as runner:
        jobs = ((f"{n:02}", partial(job, n, error)) for n, error in enumerate(errors))
        runner.target.run(runner.each(jobs))
    return runner.failures, told, max(most)


def test_jobs_keep_to_their_lanes_and_each_is_counted():
    assert ran([None, LineFault("busy"), None, None, None], 3) == (
        [("01", "busy")],
        [1, 2, 3, 4, 5],
        3,
    )


def test_only_faults_in_a_row_stop_a_run():
    down = [LineFault("down")]
    assert len(ran([*down * 9, None, *down * 9])[0]) == 18
    assert ran(down * 14)[0][10:] == [("4 more", "not tried after 10 faults in a row")]


def test_an_error_that_is_no_trials_own_ends_the_run():
    with pytest.raises(UsageError):
        ran([UsageError("wrong")], faults=LineFault)


@pytest.mark.parametrize(("error", "calls"), [(StallFault, 3), (LineFault, 1)])
def test_only_a_stall_of_our_own_is_retried(error, calls):
    dialer = Dialer(Dial(Bot), Limits(), "virtual")

    async def attempt():
        await dialer.call(lambda line: asyncio.sleep(0.1))
        raise error("spoilt")

    with pytest.raises(error):
        dialer.run(dialer.retry(attempt))
    assert (dialer.spent.calls, dialer.spent.redials) == (calls, calls - 1)

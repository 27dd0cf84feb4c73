"""Make sure that a tuned step is not slower than what it replaced."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.fast.log import note
from tfcompat_legacy.runtime.modern import tf

Runner = Callable[[Any, Sequence[Any]], list[Any]]

CALLS_TO_JUDGE = 12
_CALLS_IN_A_RACE = 6  # for each
_CALLS_IN_A_ROW = 3  # a pool is slow to wake
_MARGIN = 1.2  # a rival must be this much faster, so that noise does not decide


def timed(run: Runner, seconds: list[float], session: Any, values: Sequence[Any]) -> list[Any]:
    start = time.perf_counter()
    results = run(session, values)
    seconds.append(time.perf_counter() - start)
    return results


class Probation:
    """Runs `tuned`. If that takes longer than `expected` seconds, a rival gets some of the program's calls.

    The rival is made once the step has run for `patience` seconds. The verdict is then in `winner`.
    """

    def __init__(
        self, name: str, tuned: Runner, expected: float, rival: Callable[[Any], Runner], patience: float
    ) -> None:
        self._name, self._expected, self._make_rival, self._patience = name, expected, rival, patience
        self._runners = [tuned]
        self._seconds: tuple[list[float], list[float]] = [], []
        self.winner: Runner | None = None

    def __call__(self, session: Any, values: Sequence[Any]) -> list[Any]:
        own, rivals = self._seconds
        turn = (len(own) + len(rivals)) // _CALLS_IN_A_ROW % 2 if len(self._runners) > 1 else 0
        results = timed(self._runners[turn], self._seconds[turn], session, values)
        if len(rivals) >= _CALLS_IN_A_RACE:
            is_beaten = statistics.median(rivals) * _MARGIN < statistics.median(own[-CALLS_TO_JUDGE:])
            self.winner = self._runners[is_beaten]
            note(f"{self._name} was slower than expected, and {'is undone' if is_beaten else 'still the faster'}")
        elif len(self._runners) == 1 and len(own) >= CALLS_TO_JUDGE:
            self._judge(session, statistics.median(own[-CALLS_TO_JUDGE:]), len(own))
        return results

    def _judge(self, session: Any, seconds: float, calls: int) -> None:
        if seconds <= self._expected:
            self.winner = self._runners[0]
        elif seconds * calls >= self._patience:
            try:
                self._runners.append(self._make_rival(session))
            except tf.errors.OpError:  # the session was closed, or has gained ops that it cannot place
                self.winner = self._runners[0]

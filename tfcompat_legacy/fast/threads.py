"""Choose between TensorFlow's thread pools and the calling thread alone, which spares small ops the hand-over."""

from __future__ import annotations

import re
import statistics
import time
from collections.abc import Collection, Sequence
from typing import Any

from tfcompat_legacy.fast.callables import Executor
from tfcompat_legacy.fast.estimates import Estimate
from tfcompat_legacy.fast.log import NotCovered
from tfcompat_legacy.rules.devices import has_gpu

# Ops with state that neither block their thread nor care which one it is.
_ANY_THREAD = re.compile(
    r"Variable|VarHandle|VarIsInit|Resource|Random|Truncated|Multinomial|CandidateSampler|TensorArray|Stack|Assert|"
    r"Queue|Iterator|Table|Print"
)
_WORTH_A_THREAD = 10e-6
_WORTH_THE_POOL = 200e-6
_USUAL_ITERATIONS = 20
_RACE_CALLS = 6


def check_small(session: Any, ops: Collection[Any], estimate: Estimate, other_seconds: float = 0) -> None:
    """Raise NotCovered unless a step of `ops` may and should run on the calling thread."""
    if has_gpu():
        raise NotCovered("there is a GPU")
    if session._config.operation_timeout_in_ms or session._config.session_inter_op_thread_pool:
        raise NotCovered("the session has a timeout, or thread pools of its own")
    total = other_seconds
    for op in ops:
        if "PyFunc" in op.type or (op.op_def.is_stateful and not _ANY_THREAD.search(op.type)):
            raise NotCovered(f"it has a {op.type} op")
        seconds = estimate.seconds(op)
        if seconds > _WORTH_A_THREAD:
            total += seconds * (1 if op._control_flow_context is None else _USUAL_ITERATIONS)
        if total > _WORTH_THE_POOL:
            raise NotCovered("it is large")


class Race:
    """Runs a program's own calls on two executors in turn, until one has proved faster."""

    def __init__(self, *rivals: Executor) -> None:
        self._rivals = rivals
        self._seconds: list[list[float]] = [[] for _ in rivals]
        self.winner: Executor | None = None

    def __call__(self, session: Any, values: Sequence[Any]) -> list[Any]:
        turn = sum(map(len, self._seconds)) // 3 % len(self._rivals)  # three in a row: a pool is slow to wake
        start = time.perf_counter()
        results = self._rivals[turn](session, values)
        self._seconds[turn].append(time.perf_counter() - start)
        if min(map(len, self._seconds)) >= _RACE_CALLS:
            medians = [statistics.median(seconds) for seconds in self._seconds]
            self.winner = self._rivals[medians.index(min(medians))]
        return results

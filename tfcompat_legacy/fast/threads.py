"""Choose between TensorFlow's thread pool and the calling thread, which saves a small step the hand-over."""

from __future__ import annotations

import re
import statistics
import time
from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.fast.callables import Prepared, Signature
from tfcompat_legacy.fast.log import NotCovered
from tfcompat_legacy.fast.walking import needed_ops
from tfcompat_legacy.rules.devices import has_gpu

# Ops with state that neither block their thread nor care which one it is.
_ANY_THREAD = re.compile(
    r"Variable|VarHandle|VarIsInit|Resource|Random|Truncated|Multinomial|CandidateSampler|TensorArray|Stack|Assert|"
    r"Queue|Iterator|Table|Print"
)
_SLOWEST_STEP = 0.02  # seconds; past it, the hand-over is nothing
_SLOWEST_PIPELINE_STEP = 0.002  # a pipeline that starts on the calling thread maps its elements one at a time
_ROUNDS = 7


def check_inline(session: Any, signature: Signature, seconds: float) -> None:
    """Raise NotCovered unless this step, which takes `seconds`, may run on the calling thread."""
    if has_gpu():
        raise NotCovered("there is a GPU")
    if session._config.operation_timeout_in_ms or session._config.session_inter_op_thread_pool:
        raise NotCovered("the session has a timeout, or thread pools of its own")
    if seconds > _SLOWEST_STEP:
        raise NotCovered("the step is large")
    for op in needed_ops(session._graph, signature):
        if "PyFunc" in op.type or (op.op_def.is_stateful and not _ANY_THREAD.search(op.type)):
            raise NotCovered(f"its {op.type} op may wait for another")
        if "Iterator" in op.type and seconds > _SLOWEST_PIPELINE_STEP:
            raise NotCovered("its input pipeline may need the pool")


class Race:
    """Runs a program's own calls on two executors in turn, until one has proved faster."""

    def __init__(self, *rivals: Prepared) -> None:
        self._rivals = rivals
        self._seconds: list[list[float]] = [[] for _ in rivals]
        self.winner: Prepared | None = None

    def __call__(self, session: Any, values: Sequence[Any]) -> list[Any]:
        # Three calls in a row each: a pool is slow to wake after a pause.
        turn = sum(map(len, self._seconds)) // 3 % len(self._rivals)
        start = time.perf_counter()
        results = self._rivals[turn](session, values)
        self._seconds[turn].append(time.perf_counter() - start)
        if min(map(len, self._seconds)) >= _ROUNDS:
            medians = [statistics.median(seconds) for seconds in self._seconds]
            self.winner = self._rivals[medians.index(min(medians))]
        return results

"""Choose between TensorFlow's thread pools and the calling thread alone, which spares small ops the hand-over."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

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

"""What a session remembers of its calls, within fixed bounds."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, TypeVar

from tfcompat_legacy.fast.callables import Signature
from tfcompat_legacy.fast.log import note_plain
from tfcompat_legacy.fast.plans import Plan
from tfcompat_legacy.fast.rnn.fusion import corrections

MAX_PLANS = 128
MAX_CALLS = 512
MAX_DROPPED = 16384
_ATTRIBUTE = "_tfcompat_cache"
Call = TypeVar("Call")


class SessionCache:
    def __init__(self, graph: Any, config: Any) -> None:
        self.calls: OrderedDict[Hashable, Any] = OrderedDict()
        self.reports_costs = config.graph_options.build_cost_model > 0  # in the metadata, without being asked
        self._graph = graph
        self._plans: OrderedDict[Signature, Plan] = OrderedDict()
        self._dropped: OrderedDict[int, None] = OrderedDict()  # the hashes of signatures whose plans made room
        self._lock = threading.RLock()

    def remember(self, identity: Hashable, call: Call) -> Call:
        with self._lock:
            self.calls[identity] = call
            if len(self.calls) > MAX_CALLS:
                self.calls.popitem(last=False)
        return call

    def plan(self, signature: Signature) -> Plan | None:
        """The step's plan, or None if TensorFlow should run it."""
        with self._lock:
            plan = self._plans.get(signature)
            if plan is not None:
                self._plans.move_to_end(signature)
                return plan
            if hash(signature) in self._dropped and not corrections(self._graph, signature):
                # A program that cycles through more steps than fit would prepare each one anew every time.
                note_plain(str(signature), f"the program alternates among more than {MAX_PLANS} steps")
                return None
            plan = self._plans[signature] = Plan(signature)
            if len(self._plans) > MAX_PLANS:
                self._drop_one()
            return plan

    def _drop_one(self) -> None:
        """Drop the step unused for longest, but spare a tuned one, such as training between many single fetches."""
        older = list(self._plans.items())[:-1]
        signature = next((signature for signature, plan in older if not plan.is_tuned), older[0][0])
        self._plans.pop(signature).discard()
        self._dropped[hash(signature)] = None
        if len(self._dropped) > MAX_DROPPED:
            self._dropped.popitem(last=False)


def cache_of(session: Any) -> SessionCache | None:
    """The cache of a session that is open and runs in this process."""
    if session._closed:
        return None
    cache: SessionCache | None = session.__dict__.get(_ATTRIBUTE)
    if cache is None:
        if session._target:
            note_plain("Session.run", "the session runs on a server")
            return None
        cache = session.__dict__.setdefault(_ATTRIBUTE, SessionCache(session._graph, session._config))
    return cache


def forget(session: Any) -> None:
    session.__dict__.pop(_ATTRIBUTE, None)

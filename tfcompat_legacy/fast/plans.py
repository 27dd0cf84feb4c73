"""How one step is run: plainly at first, and tuned once it repeats."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tfcompat_legacy.fast import hidden, log, substitutes, threads
from tfcompat_legacy.fast.callables import Executor, Prepared, Signature, Uncopied
from tfcompat_legacy.fast.estimates import Estimate
from tfcompat_legacy.fast.log import NotCovered
from tfcompat_legacy.fast.probation import Probation, Runner, timed
from tfcompat_legacy.fast.rnn import compiled
from tfcompat_legacy.fast.rnn.fusion import Fusion, corrections
from tfcompat_legacy.fast.walking import needed_ops
from tfcompat_legacy.runtime.modern import tf

CALLS_BEFORE_TUNING = 8
_OPS_PER_CALL = 25  # preparing a step again takes longer for a large graph, so that waits for more calls
_SLOW_SECONDS = 0.002  # a step that was taken for small, and takes this long, is raced against the pool
_PATIENCE = 4  # once it has run this many times as long as preparing the rival takes
_LARGE_RESULT = 200_000  # elements; copying more costs more than a prepared step saves
_OUTSIZE = 8  # feeds this many times larger than those tuned for, such as a whole test set, run plainly
_OUTSIZE_CALLS = 8  # until that many have come in a row


def _size(values: Sequence[Any]) -> int:
    size = 1
    for value in values:
        size += value.size
    return size


def run_observed(session: Any, signature: Signature, values: list[Any], run_metadata: Any) -> list[Any] | None:
    """Run a step that is traced or debugged, if it needs rewiring. Otherwise leave it to TensorFlow: return None."""
    rewired = corrections(session._graph, signature)
    return Prepared(session, signature, rewired)(session, values, run_metadata) if rewired else None


class Plan:
    """Its choices follow sizes and counts of calls, so that a run repeats. Only a misjudged step is timed."""

    def __init__(self, signature: Signature, rewired: Mapping[str, str] | None = None) -> None:
        self._signature, self._given = signature, dict(rewired or {})
        self._lock = threading.RLock()
        self._size_limit = self._outsize_calls = 0
        self._stage: Runner | None = None
        self.is_tuned = False

    def run(self, session: Any, values: Sequence[Any]) -> list[Any]:
        if self._size_limit and _size(values) > self._size_limit:
            return self._run_outsize(session, values)
        self._outsize_calls = 0
        try:
            return self._run_stage(session, values)
        except tf.errors.OpError as error:
            if hidden.PREFIX not in error.message:
                raise
            failure = error
        return self._recover(session, values, failure)

    def _run_stage(self, session: Any, values: Sequence[Any]) -> list[Any]:
        return (self._stage or self._start)(session, values)

    def discard(self) -> None:
        """Stop referring to itself, so that its executors are released without waiting for the garbage collector."""
        self._stage = None

    def _start(self, session: Any, values: Sequence[Any]) -> list[Any]:
        with self._lock:
            if self._stage is None:
                start, ops = time.perf_counter(), needed_ops(session._graph, self._signature)
                self._rewired = self._given | corrections(session._graph, self._signature)
                self._fusion = Fusion(session._graph, self._signature)
                self._plain = self._first_executor(session, ops, values)
                self._seconds_to_prepare = time.perf_counter() - start
                self._calls_left = max(CALLS_BEFORE_TUNING, len(ops) // _OPS_PER_CALL)
                self._largest = _size(values)
                self._plain_seconds: list[float] = []
                self._stage = self._warm_up
        return self._run_stage(session, values)

    def _first_executor(self, session: Any, ops: Collection[Any], values: Sequence[Any]) -> Executor:
        rewired, inline, is_large = self._rewired, False, False
        with log.or_plain(str(self._signature)):
            rewired = rewired | self._fusion.from_the_start()
            inline = self._may_run_inline(session, ops, values)
            is_large = Estimate(session._graph, self._signature, values).fetched_elements >= _LARGE_RESULT
        if is_large and not rewired and not self._signature.options:
            return Uncopied(session, self._fusion.watching)
        return Prepared(session, self._fusion.watching, rewired, inline)

    def _is_small(self, session: Any, ops: Collection[Any], values: Sequence[Any], other_seconds: float = 0) -> bool:
        try:
            if self._signature.options:
                raise NotCovered("it has RunOptions")
            threads.check_small(session, ops, Estimate(session._graph, self._signature, values), other_seconds)
        except NotCovered as reason:
            log.note(f"{self._signature} runs on the thread pool: {reason}")
            return False
        log.note(f"{self._signature} is small enough for the calling thread")
        return True

    def _may_run_inline(self, session: Any, ops: Collection[Any], values: Sequence[Any], seconds: float = 0) -> bool:
        """A pipeline keeps the threading of the step that starts it, so only `_staged` takes one off the pool."""
        return not any("Iterator" in op.type for op in ops) and self._is_small(session, ops, values, seconds)

    def _run_plainly(self, session: Any, values: Sequence[Any]) -> list[Any]:
        results = self._plain(session, values, one_thread=_size(values) <= _OUTSIZE * self._largest)
        return self._fusion.observe(values, results)

    def _warm_up(self, session: Any, values: Sequence[Any]) -> list[Any]:
        if self._fusion.is_due or (self._calls_left <= 0 and not self._fusion.is_waiting):
            with self._lock:
                if self._stage == self._warm_up:
                    self._stage = self._tune(session, values)
                    self.is_tuned = True
            return self._run_stage(session, values)
        self._calls_left -= 1
        results = timed(self._run_plainly, self._plain_seconds, session, values)
        self._largest = max(self._largest, _size(values))
        return results

    def _tune(self, session: Any, values: Sequence[Any]) -> Runner:
        self._largest = max(self._largest, _size(values))
        with log.or_plain(str(self._signature)):
            ops = needed_ops(session._graph, self._signature)
            if staged := self._staged(session, ops, values):
                return staged
            if self._fusion.is_waiting:
                return self._fused(session, values)
            return self._on_one_thread(session, ops, values) if self._plain.inline else self._plain
        self._fusion.is_waiting = False
        return self._run_plainly

    def _staged(self, session: Any, ops: Collection[Any], values: Sequence[Any]) -> Runner | None:
        """A small step that reads an iterator becomes two: taking the element, and the rest, fed with it."""
        try:
            stream = substitutes.stream_of(session._graph, ops, self._signature)
        except NotCovered as reason:
            log.note(f"{self._signature} runs on the thread pool: {reason}")
            return None
        if stream is None or not self._is_small(session, ops, values):
            return None
        intake = substitutes.Intake(session, stream, self._signature)
        rest = Plan(intake.rest, intake.rewired) if intake.rest.fetches or intake.rest.targets else None

        def run_in_two(session: Any, values: Sequence[Any]) -> list[Any]:
            feeds = intake.feeds(session, values)
            return intake.results(feeds, rest.run(session, feeds) if rest else [])

        return run_in_two

    def _fused(self, session: Any, values: Sequence[Any]) -> Runner:
        rewired, seconds = self._fusion.build(session._config)
        tuned = self._prepare(session, self._fusion.other_ops, values, self._rewired | rewired, seconds)
        log.note(f"{self._signature} runs its RNNs compiled")
        name = f"Compiling the RNNs in {self._signature}"
        probation = Probation(name, tuned, min(self._plain_seconds), lambda _: self._run_plainly, 0)

        def run_and_earn(session: Any, values: Sequence[Any]) -> list[Any]:
            with compiled.options():
                results = (probation.winner or probation)(session, values)
            if probation.winner == self._run_plainly or not self._fusion.earn():
                self._stage = probation.winner or self._stage
            return results

        return run_and_earn

    def _on_one_thread(self, session: Any, ops: Collection[Any], values: Sequence[Any]) -> Runner:
        def in_pool(session: Any) -> Runner:
            return Prepared(session, self._signature, self._rewired)

        tuned = self._prepare(session, ops, values, self._rewired, 0)
        name, patience = f"Running {self._signature} on one thread", _PATIENCE * self._seconds_to_prepare
        probation = Probation(name, tuned, _SLOW_SECONDS if tuned.inline else math.inf, in_pool, patience)

        def run_on_probation(session: Any, values: Sequence[Any]) -> list[Any]:
            results = probation(session, values)
            self._stage = probation.winner or self._stage
            return results

        return run_on_probation

    def _prepare(
        self, session: Any, ops: Collection[Any], values: Sequence[Any], rewired: dict[str, str], seconds: float
    ) -> Executor:
        """The step for feeds like these. `seconds` is the work of what is rewired."""
        self._size_limit = _OUTSIZE * self._largest
        if inline := self._may_run_inline(session, ops, values, seconds):
            rewired = rewired | substitutes.for_transpositions(session._graph, ops, self._signature)
        if inline == self._plain.inline and rewired == self._rewired:
            return self._plain
        return Prepared(session, self._signature, rewired, inline)

    def _run_outsize(self, session: Any, values: Sequence[Any]) -> list[Any]:
        self._outsize_calls += 1
        if self._outsize_calls < _OUTSIZE_CALLS:
            return self._run_plainly(session, values)
        self._size_limit, self._stage = 0, None
        return self.run(session, values)

    def _recover(self, session: Any, values: Sequence[Any], failure: Exception) -> list[Any]:
        """A stand-in refused its input. Let the plain ops raise their own error, or show that there is none."""
        forward = self._fusion.repeatable_part()
        if forward is None:
            raise failure
        Prepared(session, forward, self._given)(session, values)
        log.note_fault(str(self._signature), failure)
        self._fusion.is_waiting = False
        self._plain = Prepared(session, self._fusion.watching, self._rewired)
        self._stage = self._run_plainly
        return self._run_plainly(session, values)

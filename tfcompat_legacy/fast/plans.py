"""How one step is run: plainly at first, and tuned once it repeats."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.fast import hidden
from tfcompat_legacy.fast.callables import Prepared, Signature
from tfcompat_legacy.fast.log import NotCovered, note, note_plain
from tfcompat_legacy.fast.rnn.fusion import Fusion, corrections
from tfcompat_legacy.fast.threads import Race, check_inline
from tfcompat_legacy.runtime.modern import tf

Runner = Callable[[Any, Sequence[Any]], list[Any]]

CALLS_BEFORE_RACE = 8
_SPARE_SECONDS = 0.05  # preparing a rival may take this much longer than the step has run so far
_OUTSIZE = 8  # feeds this many times larger than those tuned for, such as a whole test set, run plainly
_OUTSIZE_CALLS = 8  # until that many have come in a row


def _size(values: Sequence[Any]) -> int:
    size = 0
    for value in values:
        size += value.size
    return size


def run_with_options(
    session: Any, signature: Signature, values: list[Any], options: bytes, run_metadata: Any
) -> list[Any] | None:
    """Run a step that has RunOptions if it needs rewiring. Otherwise return None, and leave it to TensorFlow."""
    rewired = corrections(session._graph, signature)
    if not rewired:
        return None
    return Prepared(session, signature, rewired, run_options=options)(session, values, run_metadata)


class Plan:
    """Only threading is chosen by the clock. What changes rounding is chosen by counts, so that runs repeat."""

    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._lock = threading.RLock()
        self._plain: Prepared | None = None
        self._tuned: Runner | None = None  # once there is nothing left to decide
        self._outsize_calls = 0

    @property
    def is_tuned(self) -> bool:
        return self._tuned is not None or (self._plain is not None and self._calls >= CALLS_BEFORE_RACE)

    def run(self, session: Any, values: Sequence[Any]) -> list[Any]:
        if self._plain is None:
            self._start(session)
        if self._size_limit and _size(values) > self._size_limit:
            return self._run_outsize(session, values)
        self._outsize_calls = 0
        try:
            return (self._tuned or self._run_and_tune)(session, values)
        except tf.errors.OpError as error:
            if self._fused is None or hidden.PREFIX not in error.message:
                raise
            failure = error
        return self._recover(session, values, failure)

    def _start(self, session: Any) -> None:
        with self._lock:
            if self._plain is None:
                start = time.perf_counter()
                self._corrections = corrections(session._graph, self._signature)
                self._fusion = Fusion(session._graph, self._signature)
                plain = Prepared(session, self._fusion.watching, self._corrections)
                self._seconds_to_prepare = time.perf_counter() - start
                self._restart()
                self._plain = plain

    def _restart(self) -> None:
        self._fusion.restart()
        self._calls, self._seconds, self._largest, self._size_limit = 0, 0.0, 0, 0
        self._fused: Prepared | None = None
        self._rewired = self._corrections
        self._race: Race | None = None
        self._tuned = None

    def _run_plainly(self, session: Any, values: Sequence[Any]) -> list[Any]:
        assert self._plain is not None
        return self._fusion.observe(values, self._plain(session, values))

    def _run_outsize(self, session: Any, values: Sequence[Any]) -> list[Any]:
        self._outsize_calls += 1
        if self._outsize_calls >= _OUTSIZE_CALLS:
            with self._lock:
                self._restart()
        return self._run_plainly(session, values)

    def _run_and_tune(self, session: Any, values: Sequence[Any]) -> list[Any]:
        if race := self._race:
            results = race(session, values)
            if race.winner is not None:
                self._tuned, self._race = race.winner, None
                note(f"{self._signature} runs on {'the calling thread' if race.winner.inline else 'the thread pool'}")
            return results
        if self._fusion.is_due:
            with self._lock:
                if self._fusion.is_due:
                    self._fuse(session)
        start = time.perf_counter()
        results = (self._fused or self._run_plainly)(session, values)
        seconds = time.perf_counter() - start
        self._calls += 1
        self._seconds += seconds if self._calls > 1 else 0  # the first call warms caches up, or compiles
        self._largest = max(self._largest, _size(values))
        if (
            self._calls >= CALLS_BEFORE_RACE
            and self._seconds + _SPARE_SECONDS >= self._seconds_to_prepare * (4 if self._fused else 1)
            and not self._fusion.is_waiting
        ):
            with self._lock:
                if self._race is None and self._tuned is None:
                    self._start_race(session)
        return results

    def _may_run_inline(self, session: Any, seconds: float) -> bool:
        try:
            check_inline(session, self._signature, seconds)
        except NotCovered as reason:
            note(f"{self._signature} runs on the thread pool: {reason}")
            return False
        return True

    def _fuse(self, session: Any) -> None:
        try:
            rewired, is_split = self._fusion.build(session._config)
            inline = not is_split and self._may_run_inline(session, 0)
            self._fused = Prepared(session, self._signature, self._corrections | rewired, inline)
        except (NotCovered, tf.errors.OpError) as reason:
            note_plain(f"The RNN in {self._signature}", reason)
            return
        self._rewired = self._corrections | rewired
        self._calls, self._seconds, self._size_limit = 0, 0.0, _OUTSIZE * self._largest

    def _start_race(self, session: Any) -> None:
        current = self._fused or self._plain
        assert current is not None
        self._size_limit = _OUTSIZE * self._largest
        if self._fused is None and self._fusion.watching != self._signature:
            self._tuned = self._run_plainly
        elif current.inline or self._may_run_inline(session, self._seconds / self._calls):
            try:
                self._race = Race(current, Prepared(session, self._signature, self._rewired, not current.inline))
            except tf.errors.OpError:  # the session was closed, or has gained ops that it cannot place
                self._tuned = current
        else:
            self._tuned = current

    def _recover(self, session: Any, values: Sequence[Any], failure: BaseException) -> list[Any]:
        """A fused RNN refused its input. Let the plain one raise its own error, or show that there is none."""
        forward = self._fusion.repeatable_part()
        if forward is None:
            raise failure
        Prepared(session, forward)(session, values)
        note_plain(f"The RNN in {self._signature}", "its compiled loop failed")
        with self._lock:
            self._fused, self._race, self._tuned = None, None, self._run_plainly
        return self._run_plainly(session, values)

"""Fills queues from Python functions and from other machines."""

from __future__ import annotations

import contextlib
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.training.bucketing import QUEUE_CLOSED


class _FeedingSession:
    """Stands in for a session in a queue runner's threads, and feeds each thread's enqueue op."""

    def __init__(self, session: Any, feeds: Iterable[tuple[Any, Any]]) -> None:
        self._session = session
        self._unclaimed: dict[Any, list[Any]] = {}
        for op, feed_fn in feeds:
            self._unclaimed.setdefault(op, []).append(feed_fn)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)

    def make_callable(self, op: Any) -> Callable[[], Any]:
        feed_fn = self._unclaimed[op].pop()
        return lambda: self._session.run(op, feed_fn and feed_fn())


class FeedingQueueRunner(tf.train.QueueRunner):
    """A queue runner that calls a function for the feed_dict of each enqueue."""

    def __init__(self, queue: Any = None, enqueue_ops: Any = None, close_op: Any = None, cancel_op: Any = None,
                 feed_fns: Sequence[Any] | None = None, queue_closed_exception_types: Any = None) -> None:  # fmt: skip
        super().__init__(queue, enqueue_ops, close_op, cancel_op, queue_closed_exception_types or QUEUE_CLOSED)
        if feed_fns is not None and len(feed_fns) != len(enqueue_ops):
            raise ValueError(f"There are {len(feed_fns)} feed_fns for {len(enqueue_ops)} enqueue_ops.")
        self._feeds = list(zip(enqueue_ops, feed_fns or [None] * len(enqueue_ops), strict=True))
        self._stand_ins: Any = weakref.WeakValueDictionary()

    def create_threads(self, sess: Any, coord: Any = None, daemon: bool = False, start: bool = False) -> list[Any]:
        running = self._stand_ins.get(id(sess))
        if running is not None and self._runs_per_session.get(running):
            return []
        stand_in = self._stand_ins[id(sess)] = _FeedingSession(sess, self._feeds)
        return super().create_threads(stand_in, coord, daemon, start)

    def to_proto(self, export_scope: str | None = None) -> Any:
        raise NotImplementedError("A FeedingQueueRunner holds Python functions, and cannot be saved.")


class FailureTolerator:
    """Swallows errors until `limit` of them are recent, and waits longer after each."""

    def __init__(self, limit: int = 5, init_delay: float = 5.0, backoff_factor: float = 2.0,
                 forgive_after_seconds: float = 6000, handled_exceptions: Any = None) -> None:  # fmt: skip
        self._limit, self._delay, self._backoff, self._memory = limit, init_delay, backoff_factor, forgive_after_seconds
        self._handled = (tf.errors.AbortedError,) if handled_exceptions is None else tuple(handled_exceptions)
        self._expiries: list[float] = []

    def _recent(self) -> int:
        self._expiries = [expiry for expiry in self._expiries if expiry > time.monotonic()]
        return len(self._expiries)

    @contextlib.contextmanager
    def forgive(self) -> Iterator[None]:
        if failures := self._recent():
            pause = self._delay * self._backoff ** (failures - 1)
            time.sleep(pause)
            self._expiries = [expiry + pause for expiry in self._expiries]  # waiting earns no forgiveness
        try:
            yield
        except self._handled as error:
            if self._recent() + 1 >= self._limit:
                raise
            self._expiries.append(time.monotonic() + self._memory)
            tf.logging.warning("Going on after %r", error)


class Feeder:
    """A shared queue that one job fills with input, for the jobs that train on it."""

    REMOTE_QUEUE_RUNNERS = "feeder_remote_queue_runners"

    def __init__(self, dtypes: Any, shapes: Any = None, capacity: int = 10, shared_name: str = "feeding_queue") -> None:
        self._new_queue = lambda: tf.FIFOQueue(capacity, dtypes, shapes, shared_name=shared_name, name=shared_name)
        self._queue = self._new_queue()
        self._nothing = tf.no_op()
        self._started = threading.Event()

    def get_fed_tensors(self) -> Any:
        return self._queue.dequeue()

    def get_many_fed_tensors(self, batch_size: Any) -> Any:
        return self._queue.dequeue_many(batch_size)

    def set_fed_tensors(self, tensors: Any) -> None:
        tf.train.add_queue_runner(tf.train.QueueRunner(self._queue, [self._queue.enqueue(tensors)]))

    def set_many_fed_tensors(self, tensors: Any) -> None:
        tf.train.add_queue_runner(tf.train.QueueRunner(self._queue, [self._queue.enqueue_many(tensors)]))

    def add_remote_device(self, remote_device: str) -> None:
        example = self.get_fed_tensors()
        with tf.device(None), tf.device(remote_device):
            remote = self._new_queue()
            send = remote.enqueue(example)
        # Other feeders may fill the same queue, so this one never closes it.
        runner = tf.train.QueueRunner(remote, [send], close_op=self._nothing, cancel_op=self._nothing)
        tf.train.add_queue_runner(runner, self.REMOTE_QUEUE_RUNNERS)

    def add_remote_devices(self, devices: Iterable[str]) -> None:
        for device in devices:
            self.add_remote_device(device)

    def add_remote_replicas(self, job_name: str, replica_count: int, feeder_task_num: int | None = None,
                            replicas_per_feeder: int | None = None, base_device_spec: Any = None) -> None:  # fmt: skip
        """Feed all the job's replicas, or this feeder's `replicas_per_feeder` of them."""
        if replicas_per_feeder is None:
            replicas = range(replica_count)
        elif feeder_task_num is None:
            raise ValueError("replicas_per_feeder needs feeder_task_num.")
        else:
            replicas = range(feeder_task_num * replicas_per_feeder, (feeder_task_num + 1) * replicas_per_feeder)
        base = base_device_spec or ""
        base = tf.DeviceSpec.from_string(base) if isinstance(base, str) else base
        self.add_remote_devices(base.replace(job=job_name, replica=n % replica_count).to_string() for n in replicas)

    def run_feeding_forever(self, sess_callback: Callable[[], Any], outer_coordinator: Any = None,
                            tolerator: Any = None, start_queue_runners: bool = True) -> None:  # fmt: skip
        """Feed until the input ends or the coordinator stops. A remote failure starts a new session."""
        outer, tolerator = outer_coordinator or tf.train.Coordinator(), tolerator or FailureTolerator()
        if start_queue_runners:
            tf.train.start_queue_runners(sess_callback(), outer)
        with outer.stop_on_exception():
            while self._nothing.graph.get_collection(self.REMOTE_QUEUE_RUNNERS) and not outer.should_stop():
                with tolerator.forgive():
                    self._send(sess_callback(), outer)
        self._started.set()
        outer.join()

    def _send(self, session: Any, outer: Any) -> None:
        inner = tf.train.Coordinator()
        tf.train.start_queue_runners(session, inner, collection=self.REMOTE_QUEUE_RUNNERS)
        self._started.set()
        while not inner.wait_for_stop(0.2):
            if outer.should_stop():
                inner.request_stop()
        inner.raise_requested_exception()
        outer.request_stop()

    def wait_until_feeding(self, timeout: float | None = None) -> bool:
        return self._started.wait(timeout)

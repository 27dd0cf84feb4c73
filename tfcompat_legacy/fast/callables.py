"""One step of a graph, prepared once inside a session."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from tfcompat_legacy.private import fast as private
from tfcompat_legacy.runtime.modern import tf

_CALLING_THREAD = -1
_NO_LIMIT = 1_000_000


class Signature(NamedTuple):
    """The names of what a step is fed, what it returns, and what else it runs."""

    feeds: tuple[str, ...]
    fetches: tuple[str, ...]
    targets: tuple[str, ...]
    options: bytes = b""  # RunOptions, serialized

    def __str__(self) -> str:
        names = self.fetches + self.targets
        return f"run({', '.join(names[:3])}{', ...' * (len(names) > 3)})"


def _raise(error: BaseException) -> None:
    raise error


def explain(session: Any, error: BaseException) -> None:
    """Raise `error` as Session.run would: with its op, and where that was made."""
    session._do_call(_raise, error)


class Prepared:
    """A step's executor. It holds its session weakly, and is released when dropped.

    `rewired` maps tensors to others that take their place in this step alone. An `inline` step runs its ops on the
    calling thread, and unless a call says otherwise, no op shares its work with other threads.
    """

    _handle = None

    def __init__(
        self,
        session: Any,
        signature: Signature,
        rewired: Mapping[str, str] | None = None,
        inline: bool = False,
    ) -> None:
        def source(name: str) -> str:
            while rewired and name in rewired and name not in signature.feeds:
                name = rewired[name]
            return name

        options = private.CallableOptions(
            feed=signature.feeds, fetch=map(source, signature.fetches), target=signature.targets
        )
        self._fed_again: list[int] = []  # a connection from a fed tensor would get its unfed value
        for name in sorted(set(rewired or ()) - set(signature.feeds)):
            if source(name) in signature.feeds:
                options.feed.append(name)
                self._fed_again.append(signature.feeds.index(source(name)))
            else:
                options.tensor_connection.add(from_tensor=source(name), to_tensor=name)
        options.run_options.ParseFromString(signature.options)
        if inline:
            options.run_options.inter_op_thread_pool = _CALLING_THREAD
        self.inline = inline
        self._session = weakref.ref(session)
        self._limit_threads = private.thread_limiter() if inline else None
        self._run: Callable[..., list[Any]] = private.c_api.TF_SessionRunCallable
        self._release = private.c_api.TF_SessionReleaseCallable
        session._extend_graph()
        with private.c_api_util.tf_buffer(options.SerializeToString()) as serialized:
            self._handle = private.c_api.TF_SessionMakeCallable(session._session, serialized)

    def __call__(
        self, session: Any, values: Sequence[Any], run_metadata: Any = None, one_thread: bool = True
    ) -> list[Any]:
        if self._fed_again:
            values = [*values, *(values[index] for index in self._fed_again)]
        limit_threads = self._limit_threads if one_thread else None
        try:
            if limit_threads:
                limit_threads(1)
            results = self._run(session._session, self._handle, values, run_metadata)
        finally:
            if limit_threads:
                limit_threads(_NO_LIMIT)
        # These arrays are views, possibly of a variable, a constant or a feed.
        return [result.copy() if type(result) is np.ndarray else result for result in results]

    def __del__(self) -> None:
        session = None if self._handle is None else self._session()
        if session is not None and session._session is not None and not session._closed:
            with suppress(tf.errors.CancelledError):  # another thread has just closed the session
                self._release(session._session, self._handle)


class Uncopied:
    """A step run as Session.run runs it, which hands over a result without a copy where nothing else holds it."""

    inline = False

    def __init__(self, session: Any, signature: Signature) -> None:
        feeds, fetches, targets = (list(map(session._graph.as_graph_element, names)) for names in signature[:3])
        self._feeds, self._fetches = ([tensor._as_tf_output() for tensor in group] for group in (feeds, fetches))
        self._targets = [op._c_op for op in targets]

    def __call__(self, session: Any, values: Sequence[Any], one_thread: bool = False) -> list[Any]:
        session._extend_graph()
        feeds = dict(zip(self._feeds, values, strict=True))
        return list(session._call_tf_sessionrun(None, feeds, self._fetches, self._targets, None))


Executor = Prepared | Uncopied

"""Catch every way into a session, and choose the calls that are compared."""

from __future__ import absolute_import

import atexit
import itertools
import json
import os
import platform
import sys
import threading
from collections import OrderedDict

from . import TYPE_CHECKING, frames, hooks, store
from .footprint import Footprint
from .matching import Schedule
from .step import Request, Step, note_writes

if TYPE_CHECKING:
    from typing import Any, Callable

    from .journal import Journal  # noqa: F401

_FOOTPRINTS_KEPT = 32  # some programs add ops to their graph at every step


class _Memory(object):
    """What is known of one session."""

    def __init__(self):
        # type: () -> None
        self.drawn = {}  # type: dict[str, list[str]]
        self._footprints = OrderedDict()  # type: OrderedDict[Any, Footprint]

    def footprint(self, graph, request):
        # type: (Any, Request) -> Footprint
        fed = frozenset(tensor.name for tensor, _ in request.feeds)
        key = frozenset(element.name for element in request.all_elements), fed
        found = self._footprints.pop(key, None) or Footprint(graph, request.all_elements, set(fed))
        self._footprints[key] = found
        if len(self._footprints) > _FOOTPRINTS_KEPT:
            self._footprints.popitem(last=False)
        return found


def _does_the_programs_work(site, request, reach):
    # type: (frames.Site, Request, Footprint) -> bool
    """Libraries also run sessions to initialize, save, restore and poll, and each release does that its own way."""
    if site.is_direct or request.is_monitored:
        return True
    tensors = [element for _, element in request.elements if hasattr(element, "dtype") and reach.computes(element)]
    return any(tensor.dtype.is_floating or (request.feeds and tensor.dtype.is_integer) for tensor in tensors)


class Tracer(object):
    def __init__(self, folder, settings, journal):
        # type: (str, dict[str, Any], Journal) -> None
        self._folder, self._settings, self._journal = folder, settings, journal
        self._writer = store.Writer(folder, settings["max_bytes"])
        self._recording = store.Reader(settings["follow"]) if settings["follow"] else None
        self._schedule = Schedule(self._recording or ())
        self._about = {"python": platform.python_version(), "untraced": 0}  # type: dict[str, Any]
        self._process = os.getpid()
        self._lock, self._step_lock, self._local = threading.RLock(), threading.RLock(), threading.local()
        self._thread_numbers = itertools.count(1)
        threading.current_thread()._tfcompat_number = 0  # type: ignore[attr-defined]

    def install(self, watcher):
        # type: (hooks.Watcher) -> None
        watcher.when_defined("session", lambda module, name: self._trace_class(getattr(module, name)))
        hooks.wrap(threading.Thread, "start", self._start_thread)
        atexit.register(self._describe)
        self._describe()

    def _trace_class(self, cls):
        # type: (Any) -> None
        """The methods go on the subclasses of BaseSession, so they stay outside whatever patches that later."""

        def run(session, fetches, feed_dict=None, *args, **kwargs):
            # type: (Any, Any, Any, *Any, **Any) -> Any
            base = super(cls, session)  # type: Any
            return self._run(session, base.run, fetches, feed_dict, args, kwargs)

        cls.run = run
        for name, around in _OTHER_WAYS.items():
            if hasattr(cls, name):
                setattr(cls, name, self._outside(cls, name, around))

    def _outside(self, cls, name, around):
        # type: (Any, str, Callable[..., Any]) -> Callable[..., Any]
        def method(session, *args, **kwargs):
            # type: (Any, *Any, **Any) -> Any
            result = getattr(super(cls, session), name)(*args, **kwargs)
            return (
                result if getattr(self._local, "is_inside", False) else around(self, result, session, *args, **kwargs)
            )

        return method

    def _start_thread(self, start, thread):
        # type: (Callable[..., Any], Any) -> Any
        """The program's own threads are numbered as they start. Those of queue runners and pools are not traced."""
        if frames.is_program(next(frames.callers())):
            thread._tfcompat_number = next(self._thread_numbers)
        return start(thread)

    def _run(self, session, run, fetches, feed_dict, args, kwargs):
        # type: (Any, Callable[..., Any], Any, Any, tuple[Any, ...], dict[str, Any]) -> Any
        if getattr(self._local, "is_inside", False):
            return run(fetches, feed_dict, *args, **kwargs)
        self._local.is_inside = True
        try:
            step = self._plan(session, run, fetches, feed_dict)
            return self._make(step, args, kwargs) if step else run(fetches, feed_dict, *args, **kwargs)
        finally:
            self._local.is_inside = False

    def _plan(self, session, run, fetches, feed_dict):
        # type: (Any, Callable[..., Any], Any, Any) -> Step | None
        site = frames.Site()
        is_hooked = any(module.endswith("monitored_session") for module in site.modules[:1])
        try:
            request = Request(session.graph, fetches, feed_dict, is_hooked and _has_caller(fetches))
        except (TypeError, ValueError, KeyError, IndexError, AttributeError):  # mostly, TensorFlow is about to say so
            self.count_untraced()
            return None
        with self._lock:
            memory = vars(session).setdefault("_tfcompat_memory", _Memory())
            reach = memory.footprint(session.graph, request)
        if reach.saves:
            for _, value in request.feeds:
                self._journal.before_prefix(value)
        thread = getattr(threading.current_thread(), "_tfcompat_number", None)
        if not _does_the_programs_work(site, request, reach) or (reach.enqueues and thread != 0):
            note_writes(reach, memory.drawn)
            return None
        if thread is None or os.getpid() != self._process:
            self.count_untraced()
            return None
        step = Step(run, request, reach, memory.drawn)
        step.call.update(thread=thread, file=site.file, line=site.line, direct=site.is_direct)
        with self._lock:
            self._admit(step)
        return step

    def _admit(self, step):
        # type: (Step) -> None
        if "tensorflow" not in self._about:
            self._about["tensorflow"] = sys.modules["tensorflow"].__version__
            if self._settings["shim"]:
                self._about["target"] = sys.modules["tfcompat_legacy"].get_version()
            self._describe()
        if self._writer.count >= self._settings["max_calls"]:
            self._stop("calls")
        if self._recording is not None:
            index = self._schedule.take(step.call["thread"], step.call["direct"])
            if index is not None:
                step.follow(self._recording, index, self._settings["nudge"])

    def _make(self, step, args, kwargs):
        # type: (Step, tuple[Any, ...], dict[str, Any]) -> Any
        try:
            step.gather_inputs(*args, **kwargs)
            if step.may_wait:
                return step.make(*args, **kwargs)
            with self._step_lock:  # no other thread's call changes the variables meanwhile
                return step.make(*args, **kwargs)
        except Exception as error:
            step.call["error"] = type(error).__name__
            raise
        finally:
            with self._lock:
                self._write(step.call)

    def _write(self, call):
        # type: (dict[str, Any]) -> None
        try:
            self._writer.add(call)
        except store.Full:
            self._stop("size")
        except EnvironmentError:
            self._stop("disk")
        if self._recording is None:
            return
        if self._settings["stop_with_recording"] and self._schedule.is_done():
            self._stop("recording")
        if "follows" not in call and call["direct"] and call["thread"] == 0:
            self._stop("recording")

    def count_untraced(self):
        # type: () -> None
        self._about["untraced"] += 1

    def _describe(self):
        # type: () -> None
        if os.getpid() == self._process:
            path = os.path.join(self._folder, store.ABOUT)
            with open(path + ".new", "w") as file:
                json.dump(self._about, file)
            os.rename(path + ".new", path)

    def _stop(self, reason):
        # type: (str) -> None
        """End the process at once, since a program can catch any exception."""
        try:
            self._about["stopped"] = reason
            self._describe()
            sys.stdout.flush()
        finally:
            os._exit(0)


def _has_caller(fetches):
    # type: (Any) -> bool
    return isinstance(fetches, dict) and "caller" in fetches


def _callable(tracer, original, session, fetches, feed_list=None, accept_options=False):
    # type: (Tracer, Any, Any, Any, Any, bool) -> Callable[..., Any]
    def call(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        if feed_list is None:
            return session.run(fetches, None, *args, **kwargs)
        return session.run(fetches, dict(zip(feed_list, args)), **kwargs)

    return call


def _callable_from_options(tracer, original, session, callable_options):
    # type: (Tracer, Any, Any, Any) -> Callable[..., Any]
    """Keras runs its models through these."""
    options = callable_options
    fetches = [list(options.fetch), list(options.target)]

    def call(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        feeds = dict(zip(options.feed, args))
        if options.tensor_connection:
            arrays = session.run([link.from_tensor for link in options.tensor_connection], feeds)
            feeds.update(zip([link.to_tensor for link in options.tensor_connection], arrays))
        run_options = options.run_options if options.HasField("run_options") else None
        return session.run(fetches, feeds, run_options, kwargs.get("run_metadata"))[0]

    return call


def _partial_run(tracer, result, *args, **kwargs):
    # type: (Tracer, Any, *Any, **Any) -> Any
    tracer.count_untraced()
    return result


_OTHER_WAYS = {
    "make_callable": _callable,
    "_make_callable_from_options": _callable_from_options,
    "partial_run": _partial_run,
}  # type: dict[str, Callable[..., Any]]

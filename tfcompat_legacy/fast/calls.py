"""Session.run without the work that it repeats for the same fetches and feeds.

Whatever is unusual or wrong in a call goes to TensorFlow's own code, so that the errors are TensorFlow's.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tfcompat_legacy.fast.cache import SessionCache, cache_of, forget
from tfcompat_legacy.fast.callables import Signature, explain
from tfcompat_legacy.fast.log import note_plain
from tfcompat_legacy.fast.patching import intercept
from tfcompat_legacy.fast.plans import run_observed
from tfcompat_legacy.private import core
from tfcompat_legacy.private import fast as private
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.wrapping import wraps

_DICTS = (dict, OrderedDict)
_QUIET_OPTIONS = {"timeout_in_ms", "report_tensor_allocations_upon_oom"}  # those that leave the metadata empty


def _flatten(fetches: Any, leaves: list[Any]) -> list[Any]:
    kind = type(fetches)
    if kind is list or issubclass(kind, tuple):
        for fetch in fetches:
            _flatten(fetch, leaves)
    elif kind in _DICTS:
        for fetch in fetches.values():
            _flatten(fetch, leaves)
    else:
        leaves.append(fetches)
    return leaves


def _shaped_like(fetches: Any, results: Iterator[Any]) -> Any:
    kind = type(fetches)
    if kind is list or issubclass(kind, tuple):
        items = [_shaped_like(fetch, results) for fetch in fetches]
        return items if kind is list else tuple(items) if kind is tuple else kind(*items)
    if kind in _DICTS:
        return kind([(key, _shaped_like(fetch, results)) for key, fetch in fetches.items()])
    return next(results)


def _is_ordinary(tensor: Any) -> bool:
    """Whether its values are plain arrays, and not handles."""
    dtype = tensor.dtype.base_dtype
    special = dtype in (tf.resource, tf.variant) or dtype.is_quantized
    return not special and not tensor.op.type.startswith("GetSessionHandle")


def _stamp(graph: Any) -> tuple[int, int, int]:
    """Changes whenever a call that was valid may no longer be."""
    return graph.version, len(graph._unfeedable_tensors), len(graph._unfetchable_ops)


class _Feed:
    """Turns what is fed for one tensor into its array."""

    def __init__(self, tensor: Any) -> None:
        self._tensor = tensor
        self._dtype = np.dtype(tensor.dtype.as_numpy_dtype)
        self._checked: tuple[Any, Any] = None, None  # the tensor's shape, and an array's that fits it

    def convert(self, value: Any) -> Any:
        """The array, or None where Session.run would object."""
        if type(value) is np.ndarray and value.dtype is self._dtype:
            array = value
        elif isinstance(value, tf.Tensor | private.TensorHandle):
            return None
        else:
            try:
                array = np.asarray(value, self._dtype)
            except Exception:
                return None
            if isinstance(value, int) and (self._dtype.kind == "O" or array.item() != value):
                return None
        shape, checked = self._tensor.shape, self._checked
        if checked[0] is not shape or checked[1] != array.shape:
            if not shape.is_compatible_with(array.shape):
                return None
            self._checked = shape, array.shape
        return array


class _Call:
    """What the fetches and feed keys of a call mean in the graph."""

    def __init__(self, graph: Any, leaves: list[Any], keys: Sequence[Any]) -> None:
        self.stamp = _stamp(graph)
        self._keeps_ids_taken = leaves, list(keys)
        if not all(isinstance(item, tf.Tensor | tf.Operation | tf.Variable | str) for item in (*leaves, *keys)):
            raise TypeError("neither a tensor nor an op")
        elements = [graph.as_graph_element(leaf) for leaf in leaves]
        fed = [graph.as_graph_element(key, allow_operation=False) for key in keys]
        tensors = [element for element in elements if isinstance(element, tf.Tensor)]
        targets = [element for element in elements if isinstance(element, tf.Operation)]
        if not (
            all(map(graph.is_feedable, fed))
            and all(map(graph.is_fetchable, tensors + targets))
            and all(map(_is_ordinary, tensors + fed))
        ):
            raise ValueError("not an ordinary tensor")
        self._feeds = [_Feed(tensor) for tensor in fed]
        self.signature = signature = _signature(fed, tensors, targets)
        if len(signature.feeds) < len(fed) or not (signature.fetches or signature.targets):
            raise ValueError("a tensor is fed twice, or there is nothing to run")
        names = [tensor.name for tensor in fed]
        self._order = sorted(range(len(fed)), key=names.__getitem__)
        self._echoed = sorted({signature.feeds.index(t.name) for t in tensors if t.name in signature.feeds})
        sources = [*signature.fetches, *(signature.feeds[index] for index in self._echoed)]
        places = {name: index for index, name in enumerate(sources)}
        self._places = [places.get(element.name, -1) for element in elements]  # an op's result is the last, None

    def convert(self, given: Sequence[Any]) -> list[Any] | None:
        values = []
        for index in self._order:
            array = self._feeds[index].convert(given[index])
            if array is None:
                return None
            values.append(array)
        return values

    def results(self, fetched: list[Any], values: list[Any]) -> Iterator[Any]:
        for index in self._echoed:
            fetched.append(values[index].copy())
        fetched.append(None)
        return map(fetched.__getitem__, self._places)


def _signature(fed: Sequence[Any], fetches: Sequence[Any], targets: Sequence[Any]) -> Signature:
    feeds, wanted, run = ({element.name for element in group} for group in (fed, fetches, targets))
    return Signature(tuple(sorted(feeds)), tuple(sorted(wanted - feeds)), tuple(sorted(run)))


def _look_up(session: Any, cache: SessionCache, fetches: Any, feed_dict: Any) -> tuple[_Call, list[Any]] | None:
    """The call and its feeds' arrays, unless it is unusual."""
    leaves = _flatten(fetches, [])
    try:
        for key in feed_dict:
            if isinstance(key, tuple):  # such as an LSTM's state
                feed_dict = private.flatten_dict_items(feed_dict)
                break
        identity = tuple([item if type(item) is str else id(item) for item in (*leaves, "", *feed_dict)])
        call = cache.calls.get(identity)
        if call is None or call.stamp != _stamp(session._graph):
            call = cache.remember(identity, _Call(session._graph, leaves, feed_dict))
    except (TypeError, ValueError, KeyError):
        return None
    values = call.convert(list(feed_dict.values()))
    return None if values is None else (call, values)


def _execute(session: Any, plan: Any, values: list[Any]) -> list[Any]:
    try:
        results: list[Any] = plan.run(session, values)
    except tf.errors.OpError as error:
        explain(session, error)
    return results


def _is_unset(message: Any, kind: Any) -> bool:
    return message is None or (isinstance(message, kind) and not message.ListFields())


def _cached_run(plain_run: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(plain_run)
    def run(self: Any, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        cache = cache_of(self)
        # MonitoredSession passes empty options and metadata with every call.
        if (
            cache is not None
            and (feed_dict is None or isinstance(feed_dict, dict))
            and _is_unset(options, tf.RunOptions)
            and _is_unset(run_metadata, tf.RunMetadata)
            and not (run_metadata and cache.reports_costs)
            and (found := _look_up(self, cache, fetches, feed_dict or {}))
        ):
            call, values = found
            if plan := cache.plan(call.signature):
                return _shaped_like(fetches, call.results(_execute(self, plan, values), values))
        return plain_run(self, fetches, feed_dict, options, run_metadata)

    return run


def _run_parsed(
    plain: Callable[..., Any],
    session: Any,
    partial_run: Any,
    targets: list[Any],
    fetches: list[Any],
    feeds: dict[Any, Any],
    options: Any,
    run_metadata: Any,
) -> Any:
    """Session._do_run, where the calls arrive that TensorFlow has parsed itself, such as those with sparse tensors."""
    cache, fed = cache_of(session), [key.deref() for key in feeds]
    if (
        cache is not None
        and partial_run is None
        and all(map(_is_ordinary, fetches + fed))
        and not any(value.dtype.names for value in feeds.values())  # a tensor handle
    ):
        serialized = private.c_api.TF_GetBuffer(options) if options else b""
        signature = _signature(fed, fetches, targets)._replace(options=serialized)
        arrays = {tensor.name: value for tensor, value in zip(fed, feeds.values(), strict=True)}
        values = [arrays[name] for name in signature.feeds]
        asked = {field.name for field, _ in tf.RunOptions.FromString(serialized).ListFields()}
        if asked - _QUIET_OPTIONS or (run_metadata and cache.reports_costs):
            note_plain(str(signature), "it is traced or debugged")
            results = session._do_call(run_observed, session, signature, values, run_metadata)
        else:
            plan = cache.plan(signature)
            results = _execute(session, plan, values) if plan else None
        if results is not None:
            by_name = dict(zip(signature.fetches, results, strict=True))
            return [by_name[tensor.name] for tensor in fetches]
    return plain(session, partial_run, targets, fetches, feeds, options, run_metadata)


def _close(close: Callable[[Any], None], session: Any) -> None:
    close(session)
    forget(session)


def install() -> None:
    core.BaseSession.run = _cached_run(core.BaseSession.run)
    intercept(core.BaseSession, "_do_run", _run_parsed)
    intercept(core.BaseSession, "close", _close)

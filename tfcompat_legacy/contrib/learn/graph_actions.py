"""Run tensors in a session of their own, with queues started and variables initialized or restored."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

__all__ = ["infer", "run_feeds", "run_feeds_iter", "run_n"]


def run_feeds_iter(output_dict: Mapping[Any, Any], feed_dicts: Iterable[Any],
                   restore_checkpoint_path: str | None = None) -> Iterator[Any]:  # fmt: skip
    if not output_dict:
        raise ValueError("output_dict holds nothing to run")
    graph = tf.nest.flatten(output_dict)[0].graph
    with graph.as_default():
        session = tf.Session()
        if restore_checkpoint_path and tf.global_variables():
            tf.train.Saver().restore(session, restore_checkpoint_path)
        else:
            session.run(tf.global_variables_initializer())
        session.run([tf.local_variables_initializer(), tf.tables_initializer()])
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
    try:
        for feed in feed_dicts:
            yield session.run(output_dict, feed)
    finally:
        coordinator.request_stop()
        coordinator.join(threads)
        session.close()


def run_feeds(*args: Any, **kwargs: Any) -> list[Any]:
    return list(run_feeds_iter(*args, **kwargs))


def run_n(output_dict: Mapping[Any, Any], feed_dict: Any = None, restore_checkpoint_path: str | None = None,
          n: int = 1) -> list[Any]:  # fmt: skip
    return run_feeds(output_dict, itertools.repeat(feed_dict, n), restore_checkpoint_path)


def infer(restore_checkpoint_path: str | None, output_dict: Mapping[Any, Any], feed_dict: Any = None) -> Any:
    return run_n(output_dict, feed_dict, restore_checkpoint_path)[0]

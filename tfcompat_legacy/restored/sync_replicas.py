"""The SyncReplicasOptimizer of TensorFlow 0.x, which sums the replicas' gradients where later ones average them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tfcompat_legacy.runtime.modern import tf


class _Inbox:
    """A queue, beside a variable, of the gradients that the replicas have sent for it."""

    def __init__(self, gradient: Any, variable: Any) -> None:
        self._gradient, self._device = gradient, variable.device
        shape = variable.shape.as_list()
        if isinstance(gradient, tf.IndexedSlices):  # rows count from 1, which leaves 0 for padding
            self._parts, shapes = [gradient.values, gradient.indices + 1], [[None, *shape[1:]], [None]]
        else:
            self._parts, shapes = [gradient], [shape]
        with tf.device(self._device):
            dtypes = [part.dtype for part in self._parts]
            self._queue = tf.PaddingFIFOQueue(-1, dtypes, shapes, shared_name=f"{variable.op.name}/gradients")

    def send(self) -> Any:
        return self._queue.enqueue(self._parts)

    def sum_of(self, count: int) -> Any:
        with tf.device(self._device):
            received = self._queue.dequeue_many(count)
            if not isinstance(self._gradient, tf.IndexedSlices):
                return tf.reduce_sum(received, 0)
            values, numbers = (tf.boolean_mask(part, received[1] > 0) for part in received)
            rows, positions = tf.unique(numbers - 1)
            return tf.IndexedSlices(tf.unsorted_segment_sum(values, positions, tf.size(rows)), rows)

    def discard_rest(self) -> Any:
        with tf.device(self._device):
            return tf.group(self._queue.dequeue_many(self._queue.size()))


class SyncReplicasOptimizer(tf.train.SyncReplicasOptimizer):
    """Each replica's step is kept in the global variable `local_steps`, so there is nothing local to initialize."""

    def __init__(
        self,
        opt: Any,
        replicas_to_aggregate: int,
        variable_averages: Any = None,
        variables_to_average: Any = None,
        replica_id: Any = None,
        total_num_replicas: int = 0,
        use_locking: bool = False,
        name: str = "sync_replicas",
    ) -> None:
        if replica_id is None:
            raise ValueError(
                "SyncReplicasOptimizer needs replica_id before TensorFlow 1.0. For the later one, use "
                "SyncReplicasOptimizerV2 or set TFCOMPAT_VERSION=1.0"
            )
        total = total_num_replicas or None
        super().__init__(opt, replicas_to_aggregate, total, variable_averages, variables_to_average, use_locking, name)
        self._replica_id = replica_id

    def apply_gradients(self, grads_and_vars: Iterable[Any], global_step: Any = None, name: str | None = None) -> Any:
        pairs = [(gradient, variable) for gradient, variable in grads_and_vars if gradient is not None]
        if not pairs or global_step is None:
            raise ValueError("apply_gradients needs at least one gradient, and global_step to tell stale ones by")
        dtype = global_step.dtype.base_dtype
        with tf.device(global_step.device):
            steps = tf.Variable(tf.zeros([self._total_num_replicas], dtype), trainable=False, name="local_steps")
            self._sync_token_queue = tf.FIFOQueue(-1, dtype, shapes=(), shared_name="sync_token_q")
            self._clean_up_op = tf.raw_ops.Abort(error_msg="SyncReplicasOptimizer's clean-up op was run")
        self._global_step, self._gradients_applied = global_step, True
        inboxes = {variable: _Inbox(gradient, variable) for gradient, variable in pairs}
        with tf.device(global_step.device):
            # The runner closes its queue when the chief stops. Other replicas still use the tokens.
            self._chief_queue_runner = tf.train.QueueRunner(tf.FIFOQueue(1, tf.int32), [self._update(inboxes)])
        is_stale = tf.gather(steps.read_value(), self._replica_id) < global_step.read_value()
        sent = tf.cond(is_stale, tf.no_op, lambda: tf.group([inbox.send() for inbox in inboxes.values()]))
        with tf.device(global_step.device), tf.control_dependencies([sent]):
            return tf.scatter_update(steps, self._replica_id, self._sync_token_queue.dequeue(), name=name or self._name)

    def _update(self, inboxes: dict[Any, _Inbox]) -> Any:
        """The chief's step: apply the sums, drop the latecomers, and hand out tokens for the next step."""
        sums = [(inbox.sum_of(self._replicas_to_aggregate), variable) for variable, inbox in inboxes.items()]
        with tf.control_dependencies([self._opt.apply_gradients(sums, self._global_step)]):
            emptied = [inbox.discard_rest() for inbox in inboxes.values()]
        with tf.control_dependencies(emptied):
            tokens = tf.fill([self._tokens_per_step], self._global_step.read_value())
        released = self._sync_token_queue.enqueue_many([tokens])
        if self._variable_averages is None:
            return released
        with tf.control_dependencies([released]):
            return self._variable_averages.apply(self._variables_to_average)

    def get_clean_up_op(self) -> Any:
        """An op that aborts the process of the global step's parameter server, which frees blocked replicas."""
        if not self._gradients_applied:
            raise ValueError("call apply_gradients before get_clean_up_op")
        return self._clean_up_op

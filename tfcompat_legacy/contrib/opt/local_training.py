"""Each worker trains a copy of its own, and now and then exchanges it with the central variables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.opt.updates import swapped_saver
from tfcompat_legacy.contrib.opt.wrappers import Wrapper
from tfcompat_legacy.runtime import target

_LOCAL, _GLOBAL = tf.GraphKeys.LOCAL_VARIABLES, tf.GraphKeys.GLOBAL_VARIABLES
_CENTER = "global_center_variable"


class _Getter:
    """A custom getter that puts trainable variables on the worker, each with a central twin."""

    _worker_twin: str | None = None  # the prefix of a second twin, kept on the worker

    def __init__(self, worker_device: str) -> None:
        self._worker_device = worker_device
        self.centers: dict[Any, Any] = {}
        self.twins: dict[Any, Any] = {}

    def __call__(self, getter: Any, name: str, trainable: Any, collections: Any, *args: Any, **kwargs: Any) -> Any:
        def make(label: str, collection: Any, trains: Any = False) -> Any:
            with tf.device(self._worker_device if _LOCAL in (collection or ()) else ""):
                return getter(label, *args, trainable=trains, collections=collection, **kwargs)

        if trainable is not None and not trainable:
            return make(name, collections)
        variable = make(name, [_LOCAL], True)
        parts = list(variable) if kwargs.get("partitioner") else [variable]
        if parts[0] not in self.centers:
            for twins, prefix, collection in (self.centers, _CENTER, _GLOBAL), (self.twins, self._worker_twin, _LOCAL):
                if prefix:
                    twin = self._twin(make, f"{prefix}/{name}", collection, variable)
                    twins.update(zip(parts, twin if kwargs.get("partitioner") else [twin], strict=True))
        return variable

    def _twin(self, make: Callable[..., Any], name: str, collection: str, variable: Any) -> Any:
        return make(name, [collection])


class ElasticAverageCustomGetter(_Getter):
    _worker_twin = "local_center_variable"


class AGNCustomGetter(_Getter):
    _worker_twin = "grad_variable"


class ModelAverageCustomGetter(_Getter):
    def _twin(self, make: Callable[..., Any], name: str, collection: str, variable: Any) -> Any:
        return tf.Variable(variable.initialized_value(), trainable=False, name=name)


class _StartHook(tf.train.SessionRunHook):
    def __init__(self, make_op: Callable[[], Any]) -> None:
        self._make_op = make_op

    def begin(self) -> None:
        self._op = self._make_op()

    def after_create_session(self, session: Any, coord: Any) -> None:
        session.run(self._op)


class _LocalOptimizer(Wrapper):
    """Takes local steps, and calls `_exchange` at every `period`th."""

    def __init__(self, opt: Any, workers: int, getter: _Getter, period: int, use_locking: bool, name: str) -> None:
        super().__init__(opt, use_locking, name)
        self._workers, self._period, self._centers, self._twins = workers, period, getter.centers, getter.twins
        self._local_step = tf.get_variable("local_step", initializer=0, trainable=False, collections=[_LOCAL])

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = [pair for pair in grads_and_vars if pair[0] is not None]
        with tf.control_dependencies([self._train_locally(pairs)]):
            is_due = tf.equal(self._local_step.assign_add(1) % self._period, 0)
        return tf.cond(is_due, lambda: self._exchange([variable for _, variable in pairs], global_step), tf.no_op)

    def _train_locally(self, pairs: list[Any]) -> Any:
        """Apply the gradients, and keep the slots that this makes on the worker."""
        if not self._has_local_slots():
            return self._opt.apply_gradients(pairs)
        shared = tf.get_collection_ref(_GLOBAL)
        count = len(shared)
        update = self._opt.apply_gradients(pairs)
        tf.get_collection_ref(_LOCAL).extend(shared[count:])
        del shared[count:]
        return update

    def _has_local_slots(self) -> bool:
        return target.within("1.11-")

    def _fetch(self, variables: list[Any]) -> Any:
        return tf.group([variable.assign(self._centers[variable].read_value()) for variable in variables])


def _advance(global_step: Any) -> Any:
    return tf.no_op() if global_step is None else global_step.assign_add(1)


class ElasticAverageOptimizer(_LocalOptimizer):
    """Elastic averaging SGD: the copies and the center pull on each other."""

    BETA = 0.9

    def __init__(self, opt: Any, num_worker: int, ea_custom_getter: Any, communication_period: int = 10,
                 moving_rate: Any = None, rho: Any = None, use_locking: bool = True, synchronous: bool = False,
                 name: str = "ElasticAverageOptimizer") -> None:  # fmt: skip
        super().__init__(opt, num_worker, ea_custom_getter, communication_period, use_locking, name)
        self._moving_rate = self.BETA / (communication_period * num_worker) if moving_rate is None else moving_rate
        self._rho = self._moving_rate / opt._learning_rate if rho is None else rho
        self._synchronous = synchronous

    def compute_gradients(self, loss: Any, var_list: Any = None, *args: Any, **kwargs: Any) -> Any:
        variables = var_list or tf.trainable_variables()
        strain = tf.add_n([tf.nn.l2_loss(variable - self._twins[variable]) for variable in variables])
        return super().compute_gradients(loss + self._rho * strain, variables, *args, **kwargs)

    def _exchange(self, variables: list[Any], global_step: Any) -> Any:
        moves = [_advance(global_step)]
        for variable in variables:
            center = self._centers[variable]
            pull = self._moving_rate * (variable.read_value() - self._twins[variable].assign(center))
            moves += [variable.assign_sub(pull), center.assign_add(pull)]
        return tf.group(moves)

    def get_init_op(self, task_index: int) -> Any:
        """Starts this worker from the center. If synchronous, it then waits for the other workers."""
        copies = [twin.assign(self._centers[variable]) for variable, twin in self._twins.items()]
        ready = tf.group(self._fetch(list(self._centers)), copies)
        if not self._synchronous:
            return ready
        inboxes = [
            tf.FIFOQueue(self._workers, [tf.bool], [[]], shared_name=f"variable_init_sync_queue{task}")
            for task in range(self._workers)
        ]
        own = inboxes.pop(task_index)
        with tf.control_dependencies([ready]):
            return tf.group([inbox.enqueue(True) for inbox in inboxes], own.dequeue_many(len(inboxes)))

    def make_session_run_hook(self, is_chief: bool, task_index: int) -> Any:
        return _StartHook(lambda: self.get_init_op(task_index))

    def swapping_saver(self, var_list: Any = None, name: str = "swapping_saver", **kwargs: Any) -> Any:
        """A saver that writes the central variables under the model's own names."""
        if not self._centers:
            raise RuntimeError("Build the model with the ElasticAverageCustomGetter before swapping_saver.")
        saved = tf.trainable_variables() if var_list is None else var_list
        return swapped_saver(saved, lambda variable: self._centers.get(variable, variable), name, **kwargs)


class AGNOptimizer(_LocalOptimizer):
    """Accumulated gradient normalization: the center takes one step on the mean of a period's gradients."""

    def __init__(self, optimizer: Any, num_worker: int, custom_getter: Any, communication_period: int = 10,
                 use_locking: bool = True, name: str = "AGNOptimizer") -> None:  # fmt: skip
        super().__init__(optimizer, num_worker, custom_getter, communication_period, use_locking, name)

    def _train_locally(self, pairs: list[Any]) -> Any:
        sums = [self._twins[variable].assign_add(gradient) for gradient, variable in pairs]
        return tf.group(super()._train_locally(pairs), sums)

    def _exchange(self, variables: list[Any], global_step: Any) -> Any:
        means = [(self._twins[v].read_value() / self._period, self._centers[v]) for v in variables]
        with tf.control_dependencies([self._opt.apply_gradients(means)]):
            return tf.group(self._restart(variables), _advance(global_step))

    def _restart(self, variables: list[Any]) -> Any:
        return tf.group(self._fetch(variables), [self._twins[v].assign(tf.zeros_like(v)) for v in variables])

    def get_init_op(self, task_index: int) -> Any:
        return self._restart(list(self._centers))

    def make_session_run_hook(self, is_chief: bool, task_index: int) -> Any:
        return _StartHook(lambda: self.get_init_op(task_index))


class ModelAverageOptimizer(_LocalOptimizer):
    """At each interval the workers wait for each other, and all go on from the mean of their copies."""

    def __init__(self, opt: Any, num_worker: int, is_chief: bool, ma_custom_getter: Any, interval_steps: int = 100,
                 use_locking: bool = True, name: str = "ModelAverageOptimizer") -> None:  # fmt: skip
        super().__init__(opt, num_worker, ma_custom_getter, interval_steps, use_locking, name)
        self._is_chief = is_chief

    def _has_local_slots(self) -> bool:
        return False

    def _exchange(self, variables: list[Any], global_step: Any) -> Any:
        if global_step is None:
            raise ValueError("ModelAverageOptimizer needs the global_step.")
        with tf.colocate_with(global_step):
            go_on = tf.FIFOQueue(-1, [tf.bool], [[]], shared_name="sync_queue")
        steps = []
        for variable in variables:
            center = self._centers[variable]
            with tf.device(center.device):
                copies = tf.ConditionalAccumulator(center.dtype.base_dtype, center.shape, f"{center.name}/var_accum")
                steps.append(copies.apply_grad(variable.read_value(), global_step))
                if self._is_chief:
                    with tf.control_dependencies(steps[-1:]):
                        steps.append(center.assign(copies.take_grad(self._workers)))
        with tf.control_dependencies(steps):
            if self._is_chief:
                with tf.control_dependencies([_advance(global_step)]):
                    agreed = go_on.enqueue_many(tf.ones([self._workers - 1], tf.bool))
            else:
                agreed = go_on.dequeue()
        with tf.control_dependencies([agreed]):
            return self._fetch(variables)

    def get_init_op(self) -> Any:
        return self._fetch(list(self._centers))

    def make_session_run_hook(self) -> Any:
        return _StartHook(self.get_init_op)

"""What tf.keras.utils had."""

from __future__ import annotations

import math
import multiprocessing
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.private import tf_keras as private
from tfcompat_legacy.runtime.modern import np, tf

_FLIPPED_LAYERS = ("Conv1D", "Conv2D", "Conv3D", "Conv2DTranspose")


class HDF5Matrix:
    """Rows `start` to `end` of an HDF5 dataset, read when indexed. The file is opened read-only."""

    def __init__(self, datapath: Any, dataset: str, start: int = 0, end: int | None = None,
                 normalizer: Callable[[Any], Any] | None = None) -> None:  # fmt: skip
        import h5py

        self.data = h5py.File(datapath, "r")[dataset]
        self.start, self.end, self.normalizer = start, len(self.data) if end is None else end, normalizer

    def __len__(self) -> int:
        return self.end - self.start

    def __getitem__(self, key: Any) -> Any:
        rows = range(self.start, self.end)
        if isinstance(key, slice):
            chosen = rows[key]
            values = self.data[chosen.start : chosen.stop : chosen.step]
        elif np.ndim(key) == 0:
            values = self.data[rows[key]]
        else:  # h5py reads rows only in increasing order
            ordered, positions = np.unique([rows[index] for index in key], return_inverse=True)
            values = self.data[ordered][positions]
        return values if self.normalizer is None else self.normalizer(values)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self), *self.data.shape[1:])

    @property
    def dtype(self) -> Any:
        return self.data.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def convert_all_kernels_in_model(model: Any) -> None:
    """Mirror each convolution's kernel, which turns Theano's weights into TensorFlow's and back."""
    for layer in model.layers:
        if type(layer).__name__ in _FLIPPED_LAYERS:
            kernel = tf.keras.backend.get_value(layer.kernel)
            tf.keras.backend.set_value(layer.kernel, np.flip(kernel, tuple(range(kernel.ndim - 2))))


def _share_of_batch(batch: Any, index: int, count: int) -> Any:
    """The last share takes the spare rows."""
    size = tf.shape(batch)[0] // count
    return batch[size * index :] if index == count - 1 else batch[size * index : size * (index + 1)]


def multi_gpu_model(model: Any, gpus: int | Sequence[int], cpu_merge: bool = True, cpu_relocation: bool = False) -> Any:
    """A model that runs `model` on a share of each batch on each GPU."""
    ids = list(gpus) if isinstance(gpus, Sequence) else list(range(gpus))
    if len(ids) < 2:
        raise ValueError(f"multi_gpu_model needs at least two GPUs, but got gpus={gpus}")
    devices = [tf.DeviceSpec.from_string(device.name) for device in tf.keras.backend.get_session().list_devices()]
    present = [device.device_index for device in devices if device.device_type == "GPU"]
    if not set(ids) <= set(present):
        raise ValueError(f"multi_gpu_model was asked for GPUs {ids}, but this machine has {present or 'none'}")
    if cpu_relocation:
        with tf.device("/cpu:0"):
            model = tf.keras.models.clone_model(model)
    towers = [f"/gpu:{index}" for index in ids]
    return replicate(model, towers, "/cpu:0" if cpu_merge else towers[0])


def replicate(model: Any, devices: Sequence[str], merge_device: str) -> Any:
    layers, towers = tf.keras.layers, []
    for index, device in enumerate(devices):
        with tf.device(device), tf.name_scope(f"replica_{index}"):
            share = {"index": index, "count": len(devices)}
            inputs = [layers.Lambda(_share_of_batch, arguments=share)(batch) for batch in model.inputs]
            towers.append(tf.nest.flatten(model(inputs)))
    uses, seen, outputs = Counter(model.output_names), Counter[str](), []
    with tf.device(merge_device):
        for name, *parts in zip(model.output_names, *towers, strict=True):
            seen[name] += 1
            outputs.append(layers.concatenate(parts, axis=0, name=f"{name}_{seen[name]}" if uses[name] > 1 else name))
    return tf.keras.Model(model.inputs, outputs)


def terminate_keras_multiprocessing_pools(grace_period: float = 0.1, use_sigkill: bool = False) -> list[str]:
    """End the worker processes of Keras's enqueuers. Returns a line for each that lives on."""
    pools = list(private.data_pools)
    workers = [worker for pool in pools for worker in pool._pool]
    for pool in pools:
        pool.terminate()
    for worker in set(workers).intersection(multiprocessing.active_children()):
        if use_sigkill:
            worker.kill()
        worker.join(grace_period)
    return [f"{worker.name} is still running" for worker in workers if worker.is_alive()]

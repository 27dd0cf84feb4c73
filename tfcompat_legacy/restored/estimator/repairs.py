"""Import tensorflow-estimator 2.15 on a TensorFlow that has dropped some of what it needs.

Every repair of that library is here. Reach it only through this module: as `package`, as `api`
(tf.estimator) or as `library` (its inner modules).
"""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any, NoReturn

from tfcompat_legacy.private import estimator as private

_TPU_OPTIMIZERS = ("Adagrad", "Adam", "Ftrl", "Momentum", "ProximalAdagrad", "RMSProp", "StochasticGradientDescent")


def _configure_strategy(config: Any, tf_config: Mapping[str, Any]) -> None:
    """Finish a RunConfig that has a distribution strategy. Those that span machines needed a coordinator."""
    cluster = tf_config.get("cluster", {})
    if config._experimental_distribute or config.train_distribute and cluster and "master" not in cluster:
        raise NotImplementedError(
            "Estimators cannot use a distribution strategy across machines: TensorFlow has removed the coordinator. "
            "Leave out train_distribute and experimental_distribute to train with parameter servers."
        )
    config._init_distributed_setting_from_environment_var(tf_config)
    config._maybe_overwrite_session_config_for_distributed_training()


def _needs_tpu(*args: Any, **kwargs: Any) -> NoReturn:
    raise NotImplementedError("TensorFlow has removed what TPUEstimator needs on a TPU. Use use_tpu=False.")


_REMOVED_MODULES: dict[str, dict[str, Any]] = {
    "tensorflow.python.distribute.estimator_training": {
        "init_run_config": _configure_strategy,
        "should_run_distribute_coordinator": lambda config: False,
    },
    "tensorflow.python.tpu.session_support": {"start_worker_watchdog": _needs_tpu},
    "tensorflow.python.tpu.tpu_embedding_gradient": {},
    "tensorflow.python.tpu.tpu_embedding": {
        "TPUEmbedding": _needs_tpu,
        **{f"{name}Parameters": type(f"{name}Parameters", (), {"__init__": _needs_tpu}) for name in _TPU_OPTIMIZERS},
    },
}


@contextlib.contextmanager
def _removed_modules() -> Iterator[None]:
    """Put stand-ins where this TensorFlow lacks a module, for as long as the library takes to import."""
    missing = [name for name in _REMOVED_MODULES if importlib.util.find_spec(name) is None]
    for name in missing:
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(_REMOVED_MODULES[name])
    try:
        yield
    finally:
        for name in missing:
            del sys.modules[name]


def _register_api() -> None:
    """The library marks its public names with TensorFlow's decorator, which must know the API's name."""
    exports = private.tf_export
    exports.ESTIMATOR_API_NAME = "estimator"
    for attributes, suffix in ((exports.API_ATTRS, ""), (exports.API_ATTRS_V1, "_v1")):
        marks = type(attributes[exports.TENSORFLOW_API_NAME])
        attributes.setdefault("estimator", marks(f"_estimator_api_names{suffix}", f"_estimator_api_constants{suffix}"))


_register_api()
with _removed_modules():
    package = importlib.import_module("tensorflow_estimator")
    api = importlib.import_module("tensorflow_estimator._api.v1.estimator")
    library = importlib.import_module("tensorflow_estimator.python.estimator")
    for _name in ("keras_lib", "canned.saved_model_estimator"):
        importlib.import_module(f"{library.__name__}.{_name}")

"""The inner modules of contrib.layers, slim, framework, losses and metrics, and their names that tf-slim lacks."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.runtime import overlay
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import computes, fallback, keywords, locate, provides, rename, supply

_OURS = "tfcompat_legacy.contrib."
_SLIM = _OURS + "_tf_slim."

# An old folder under tf.contrib, the package that stands for it, and its modules. Each module is also a direct
# child of its tf.contrib package, as in 0.12: both layers.python.layers.utils and layers.utils.
_FOLDERS = (
    ("layers.python.layers", _SLIM + "layers", "initializers layers normalization optimizers regularizers "
                                               "rev_block_lib summaries utils"),
    ("layers.python.layers", _OURS + "layers", "embedding_ops encoders target_column"),
    ("layers.python.ops", _SLIM + "layers", "bucketization_op sparse_ops"),
    ("layers.python.ops", _OURS + "layers", "sparse_feature_cross_op"),
    ("framework.python.ops", _SLIM + "ops", "variables"),
    ("losses.python.losses", _SLIM + "losses", "loss_ops"),
    ("metrics.python.metrics", _SLIM + "metrics", "classification"),
    ("metrics.python.ops", _SLIM + "metrics", "histogram_ops metric_ops"),
    ("slim.python.slim", _SLIM[:-1], "evaluation learning model_analyzer queues summaries"),
    ("slim.python.slim.data", _SLIM + "data", "data_decoder data_provider dataset dataset_data_provider "
                                              "parallel_reader prefetch_queue test_utils tfexample_decoder"),
)  # fmt: skip
_NETS = "alexnet inception inception_v1 inception_v2 inception_v3 overfeat resnet_utils resnet_v1 resnet_v2 vgg"

_locators = {
    f"tf.contrib.{parent}.{module}": f"{package}.{module}:"
    for folder, package, modules in _FOLDERS
    for module in modules.split()
    for parent in (folder, folder.partition(".")[0])
} | {f"tf.contrib.slim.nets.{net}": f"{_SLIM}nets.{net}:" for net in _NETS.split()}
_locators["tf.contrib.layers.contrib_sparse_ops"] = _locators["tf.contrib.layers.sparse_ops"]
_locators["tf.contrib.losses.python.metric_learning.metric_loss_ops"] = _SLIM + "losses.metric_learning:"

for _locator in dict.fromkeys(_locators.values()):
    supply(" ".join(name for name in _locators if _locators[name] == _locator), _locator,
           summary="A module of the removed libraries.", modern="tf_slim")  # fmt: skip
for _net in _NETS.split():
    rename(f"tf.contrib.slim.python.slim.nets.{_net}", f"tf.contrib.slim.nets.{_net}")


@fallback("contrib-module-internals", " ".join(_locators), modern="tf_slim")
def inner_name(module: str, name: str) -> Any:
    """The helpers that these modules did not export, such as `layers._build_variable_getter`."""
    return locate(_locators[module] + name)


# The modules that slim's star imports left in it.
_LEFT_IN_SLIM = {
    name: f"tf.{package}.{name}"
    for package, names in {
        "contrib": "losses metrics",
        "contrib.layers": "feature_column",
        "contrib.layers.python.layers": "embedding_ops encoders initializers layers optimizers regularizers utils",
        "python.framework": "dtypes ops",
        "python.ops": "array_ops control_flow_ops init_ops math_ops nn nn_ops variable_scope variables",
    }.items()
    for name in names.split()
} | {"train": "tf.train", "summary": "tf.summary", "logging": "tf.logging"}


@fallback("slim-modules", "tf.contrib.slim", modern="the module's own name")
def module_in_slim(module: str, name: str) -> Any:
    """`slim.losses`, `slim.metrics`, `slim.utils`, `slim.nn` and the other modules that slim had imported."""
    if name not in _LEFT_IN_SLIM:
        raise AttributeError(name)
    return overlay.resolve(_LEFT_IN_SLIM[name])


@computes("tf.contrib.framework.arg_scope", modern="tf_slim.arg_scope")
def function_and_module() -> Any:
    """`framework.python.ops.arg_scope` is both the function and the module that holds it."""
    module = locate(_SLIM + "ops.arg_scope:")
    vars(module.arg_scope).update({name: vars(module)[name] for name in module.__all__}, __all__=module.__all__)
    return module.arg_scope


for _name in ("init_from_checkpoint", "list_variables", "load_checkpoint", "load_variable"):
    rename(f"tf.contrib.framework.{_name}", f"tf.train.{_name}")
    keywords(f"tf.contrib.framework.{_name}",
             **{"filepattern" if _name == "load_checkpoint" else "checkpoint_dir": "ckpt_dir_or_file"})  # fmt: skip
rename("tf.contrib.layers.feature_column.experimental", "tf.contrib.framework.experimental")
rename("tf.contrib.framework.broadcast_to", "tf.broadcast_to")
rename("tf.contrib.framework.CriticalSection", "tf.CriticalSection")
rename("tf.contrib.framework.gen_variable_ops.zero_initializer", "tf.contrib.framework.zero_initializer")
rename("tf.contrib.framework.nest.is_sequence", "tf.nest.is_nested")
rename("tf.contrib.framework.nest.is_sequence_or_composite", "tf.contrib.framework.nest.is_nested_or_composite")
keywords("tf.contrib.framework.nest.is_sequence tf.contrib.framework.nest.is_sequence_or_composite", o="seq")
supply("tf.contrib.slim.queues.contextmanager", "contextlib:contextmanager", summary="Imported there.",
       modern="contextlib.contextmanager")  # fmt: skip


def _in_utils(name: str) -> str:
    return f"tf.contrib.layers.utils.{name} tf.contrib.layers.python.layers.utils.{name}"


@provides(_in_utils("get_tensor_alias"), modern="tf_slim.layers.utils.get_tensor_aliases")
def get_tensor_alias(tensor: Any) -> str:
    """A tensor's latest alias, or its name."""
    return locate(_SLIM + "layers.utils:get_tensor_aliases")(tensor)[-1]


@provides(_in_utils("gather_tensors_alias"), modern="tf_slim.layers.utils.gather_tensors_aliases")
def gather_tensors_alias(tensors: Any) -> list[str]:
    """One alias for each tensor."""
    return list(map(get_tensor_alias, tensors))


@provides(_in_utils("first_dimension"), modern="shape[0]")
def first_dimension(shape: Any, min_rank: int = 1) -> int:
    """A shape's first size, which must be known."""
    return locate(_SLIM + "layers.utils:_get_dimension")(shape, 0, min_rank)


@provides("tf.contrib.slim.evaluation.evaluation", modern="tf_slim.evaluation.evaluate_once")
def evaluation(sess: Any, num_evals: int = 1, initial_op: Any = None, initial_op_feed_dict: Any = None,
               eval_op: Any = None, eval_op_feed_dict: Any = None, final_op: Any = None, final_op_feed_dict: Any = None,
               summary_op: Any = None, summary_op_feed_dict: Any = None, summary_writer: Any = None,
               global_step: Any = None) -> Any:  # fmt: skip
    """One evaluation in an open session, which returns the value of `final_op`."""

    def run(fetch: Any, feed: Any = None) -> Any:
        return None if fetch is None else sess.run(fetch, feed)

    run(initial_op, initial_op_feed_dict)
    for _ in range(int(num_evals)):
        run(eval_op, eval_op_feed_dict)
    result = run(final_op, final_op_feed_dict)
    if summary_op is not None:
        step = run(tf.train.get_or_create_global_step() if global_step is None else global_step)
        summary_writer.add_summary(run(summary_op, summary_op_feed_dict), step)
        summary_writer.flush()
    return result

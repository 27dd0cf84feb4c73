"""tf.contrib.framework."""

import numpy as np
import tensorflow as tf
from probing import before, initialize, probe, raises, run, tensor


def op_names(items):
    return [item.op.name for item in items]


@probe("0.12", "1.15")
def own_scoped_function():
    from tensorflow.contrib.framework.python.ops import add_arg_scope
    from tensorflow.contrib.framework.python.ops.arg_scope import arg_scope, has_arg_scope

    @add_arg_scope
    def triple(a, b=1, c=2):
        return a, b, c

    with arg_scope([triple], b=5) as outer, arg_scope([triple], c=6):
        inner = triple(0), triple(0, b=7)
    with arg_scope(outer):
        return inner, triple(0), has_arg_scope(triple), raises(arg_scope([len]).__enter__)


@probe("0.12", "1.15")
def finding_and_restoring_variables():
    framework = tf.contrib.framework
    with tf.variable_scope("a"):
        weights = framework.model_variable("weights", [2])
        framework.variable("weights_too", [1], device="/cpu:0")
    local = framework.local_variable([3], name="count")
    initialize()
    path = tf.train.Saver().save(tf.get_default_session(), "./model")
    run(*framework.assign_from_values({"a/weights": np.array([1, 2])}))
    changed = run(weights)
    framework.assign_from_checkpoint_fn(path, [weights])(tf.get_default_session())
    restored = run(weights)
    run(weights.initializer)
    run(*framework.assign_from_checkpoint(path, {"a/weights": weights}))
    copy = tf.get_variable("copy", [2])
    framework.init_from_checkpoint(checkpoint_dir=".", assignment_map={"a/weights": copy})
    run(copy.initializer)
    found = [
        framework.get_variables("a", "too"), framework.get_model_variables(), framework.get_local_variables(),
        framework.get_variables_by_name("weights"), framework.get_variables_to_restore(exclude=["a"]),
    ]  # fmt: skip
    return (
        list(map(op_names, found)),
        changed,
        restored,
        weights,
        copy,
        local,
        framework.load_variable(path, "a/weights:0"),
    )


@probe("0.12", "1.15")
def tensor_checks():
    framework, unknown = tf.contrib.framework, tf.placeholder(tf.float32)
    checks = [
        framework.with_shape([2], unknown),
        framework.with_same_shape(tf.placeholder_with_default([1.0, 2.0], [None]), unknown),
    ]
    empty = tf.Variable([1.0, 2.0])
    zeros = framework.zero_initializer(empty)
    return (
        [[raises(run, check, {unknown: value}) for value in ([1, 2], [1, 2, 3])] for check in checks],
        framework.with_shape([], tensor(1)),
        raises(framework.with_shape, [3], tensor(2)),
        raises(framework.assert_scalar_int, tf.constant(1.0)),
        framework.reduce_sum_n([tensor(2), tensor(1, 3)]),
        run(framework.remove_squeezable_dimensions(tensor(2, 1), unknown), {unknown: [1, 2]}),
        run(zeros),
        raises(run, zeros),
        framework.print_op(tensor(2), [tf.constant([False, True])]) if before("1.0") else None,
    )


@probe("1.15")
def nested_py_func():
    types, shapes = {"sum": tf.float32, "both": (tf.float32, tf.int64)}, {"sum": [2], "both": ([2], [])}
    result = tf.contrib.framework.py_func(
        lambda a, b: {"sum": a[0] + b, "both": (b, len(a))}, [[tensor(2)]], {"b": tensor(2, seed=1)}, types, shapes
    )
    return result, result["sum"].shape.as_list()


@probe("1.15")
def graph_rewriting():
    framework, graph = tf.contrib.framework, tf.get_default_graph()
    tf.negative(tf.identity(tf.exp(tf.sin(tf.placeholder(tf.float32, name="in"))), "out"))
    fused = framework.fuse_op(graph.as_graph_def(), ["in"], ["out"], [1], True, "fused", "Mine")
    return [(node.name, node.op, list(node.input)) for node in fused.node], op_names(framework.get_placeholders(graph))


@probe("1.15")
def loading_into_a_new_vocabulary():
    framework = tf.contrib.framework
    for name, text in (("old.txt", "a\nb\nc\n"), ("new.txt", "c\nd\na\n")):
        with open(name, "w") as file:
            file.write(text)
    tf.get_variable("biases", [3, 1])
    initialize()
    path = tf.train.Saver().save(tf.get_default_session(), "./model")
    initializers = [
        framework.load_linear_multiclass_bias_initializer(path, "biases", 3, "old.txt", "new.txt", 1),
        framework.load_variable_slot_initializer(path, "biases", None, 3, 1, "old.txt", "new.txt", None, None, 1),
        framework.load_embedding_initializer(path, "biases", 3, 1, "old.txt", "new.txt", -1, 1, tf.ones_initializer()),
    ]
    return [initializer([4, 1]) for initializer in initializers]


@probe("1.15")
def more_on_variables():
    framework = tf.contrib.framework
    with framework.arg_scope([framework.variable], device=framework.VariableDeviceChooser(2)):
        made = [framework.variable(name, []) for name in ("x/a", "x/b", "y")]
    made.append(framework.global_variable(1, name="z"))
    framework.add_model_variable(made[0])
    step = framework.assert_or_get_global_step(global_step_tensor=framework.create_global_step())
    found = [
        framework.filter_variables(made, ["x"], ["b"]), framework.get_variables_by_suffix("y"),
        framework.get_trainable_variables("x"), framework.get_model_variables(),
        [framework.get_unique_variable("x/b"), step, framework.get_global_step()],
    ]  # fmt: skip
    return [variable.device for variable in made], list(map(op_names, found))


@probe("1.15")
def names_from_private_modules():
    framework, flag = tf.contrib.framework, tf.placeholder_with_default(True, [])
    with tf.name_scope("outer"):
        scoped = framework.prepend_name_scope("x", framework.get_name_scope())
    kernel = run(framework.convolutional_orthogonal_2d(2.0)([2, 2, 3, 3]))
    return (
        framework.strip_name_scope(scoped, "outer"),
        framework.smart_cond(flag, lambda: tf.constant(1), lambda: tf.constant(2)),
        framework.smart_case([(False, lambda: 1)], default=lambda: 2),
        framework.BoundedTensorSpec([2], tf.int32, 0, 3).maximum,
        framework.deprecated("2016-01-01", "Do not.")(max_of)(1, 2),
        [framework.nest.is_sequence(item) for item in ([], "text")],
        framework.nest.flatten_with_joined_string_paths({"a": [1]}),
        float(np.sum(kernel**2)),
    )


def max_of(first, second):
    return max(first, second)

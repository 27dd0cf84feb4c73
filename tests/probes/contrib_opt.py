"""tf.contrib.opt."""

import numpy as np
import tensorflow as tf
from probing import array, before, initialize, probe, run, tensor, variables


def model(linear=False, **options):
    """A loss with one dense and one sparse gradient. Weight decay races with all gradients but a linear loss's."""
    weight = tf.get_variable("w", initializer=array(2, 2), **options)
    table = tf.get_variable("table", initializer=array(4, 2), **options)
    if linear:
        return tf.reduce_sum((tf.gather(table, [0, 2]) + weight) * tensor(2, 2))
    return tf.reduce_sum(tf.square(tf.matmul(tf.gather(table, [0, 2]), weight) - 1))


def trained(step, steps=3):
    initialize()
    for _ in range(steps):
        run(step)
    return sorted(variables()), run(tf.trainable_variables())


def global_step():
    return tf.train.get_or_create_global_step()


def decay(kind, *args):
    from tensorflow.contrib.opt.python.training import sign_decay

    return getattr(sign_decay, "get_%s_decay_fn" % kind)(*args)


OPTIMIZERS = {
    "lazy_adam": lambda opt: opt.LazyAdamOptimizer(0.1, 0.8),
    "nadam": lambda opt: opt.NadamOptimizer(0.1, beta2=0.9),
    "adamax": lambda opt: opt.AdaMaxOptimizer(0.1),
    "adam_gs": lambda opt: opt.AdamGSOptimizer(global_step(), 0.1),
    "lazy_adam_gs": lambda opt: opt.LazyAdamGSOptimizer(global_step(), 0.1),
    "adam_w": lambda opt: opt.AdamWOptimizer(0.1, 0.1),
    "momentum_w": lambda opt: opt.MomentumWOptimizer(0.1, 0.1, 0.5, use_nesterov=True),
    "extended": lambda opt: opt.extend_with_decoupled_weight_decay(tf.train.AdagradOptimizer)(0.1, learning_rate=0.1),
    "reg_adagrad": lambda opt: opt.RegAdagradOptimizer(0.1),
    "averaged": lambda opt: opt.MovingAverageOptimizer(tf.train.AdamOptimizer(0.1), 0.5),
}


@probe("1.15", cases=OPTIMIZERS)
def updates(make):
    results = []
    for resource in (False, True):
        with tf.Graph().as_default(), tf.Session():
            optimizer = make(tf.contrib.opt)
            loss = model(isinstance(optimizer, tf.contrib.opt.DecoupledWeightDecayExtension), use_resource=resource)
            results.append(trained(optimizer.minimize(loss, global_step())))
    return results


# Not all of these took resource variables.
SCALED = {
    "add_sign": lambda opt: opt.AddSignOptimizer(0.1, 0.5),
    "power_sign": lambda opt: opt.PowerSignOptimizer(0.1, 2.0, sign_decay_fn=lambda step: 0.5),
    "shampoo": lambda opt: opt.ShampooOptimizer(learning_rate=0.1, gbar_decay=0.5, mat_gbar_decay=0.9, epsilon=0.1),
    "shampoo_diagonal": lambda opt: opt.ShampooOptimizer(max_matrix_size=1, learning_rate=0.1),
    "shampoo_iterative": lambda opt: opt.ShampooOptimizer(
        1, learning_rate=lambda step: 0.2 / step, svd_interval=2, epsilon=0.1, use_iterative_root=True
    ),
}


@probe("1.12", "1.15", cases=SCALED, tolerance=1e-3)
def scaled_updates(make):
    return trained(make(tf.contrib.opt).minimize(model()))


@probe("1.12", "1.15")
def lars():
    loss = tf.reduce_sum(tf.cos(tf.Variable(array(2), name="w")) * tf.Variable(array(2), name="bias"))
    loss += 0 if before("1.15") else model()  # sparse gradients failed before
    return trained(tf.contrib.opt.LARSOptimizer(0.5, weight_decay=0.1, eeta=0.1, skip_list=["bias"]).minimize(loss))


@probe("1.15", tolerance=1e-3)
def ggt():
    first, second = tf.Variable(array(3), name="b"), tf.Variable(array(2), name="a")
    loss = tf.reduce_sum(tf.square(first - 1)) * tf.reduce_sum(tf.cos(second))
    return trained(tf.contrib.opt.GGTOptimizer(0.1, 0.1, window=2, svd_eps=0.01).minimize(loss))


@probe("1.15")
def sign_schedules():
    schedules = decay("linear", 6), decay("cosine", 6, 1.0, 0.8), decay("restart", 6, 2, 1.5)
    return [[schedule(tf.constant(step)) for step in (0, 2, 4, 5, 9)] for schedule in schedules]


@probe("1.15", cases={"minimize": True, "apply_gradients": False})
def decay_list(at_once):
    loss, optimizer = model(linear=True), tf.contrib.opt.MomentumWOptimizer(0.5, 0.1, 0.5)
    chosen = tf.trainable_variables()[:1]
    if at_once:
        return trained(optimizer.minimize(loss, decay_var_list=chosen))
    return trained(optimizer.apply_gradients(optimizer.compute_gradients(loss), decay_var_list=chosen))


@probe("0.12", "1.4", "1.15")
def clipping_and_swapping():
    loss = model()
    axes = {variable: [1] for variable in tf.trainable_variables()}
    clipping = tf.contrib.opt.VariableClippingOptimizer(tf.train.MomentumOptimizer(0.2, 0.5), axes, 0.3)
    averaging = tf.contrib.opt.MovingAverageOptimizer(clipping, 0.0)
    _, result = trained(averaging.minimize(loss))
    run(tf.trainable_variables()[0].assign(tf.ones([2, 2])))
    saved = tf.train.NewCheckpointReader(averaging.swapping_saver().save(tf.get_default_session(), "./model"))
    return result, saved.get_tensor("w/ExponentialMovingAverage")


@probe("1.4", "1.15", cases={"fresh": 0, "stale": -1})
def stale_gradients(staleness):
    loss, step = model(), global_step()
    optimizer = tf.contrib.opt.DropStaleGradientOptimizer(tf.train.GradientDescentOptimizer(0.1), staleness)
    return trained(optimizer.minimize(loss, step)), tf.global_variables()[2:]


@probe("1.15")
def multitask():
    weight, gate = tf.Variable(array(2)), tf.placeholder_with_default(0.0, [])
    optimizer = tf.contrib.opt.MultitaskOptimizerWrapper(tf.train.MomentumOptimizer(0.1, 0.9))
    pairs, norm = tf.contrib.opt.clip_gradients_by_global_norm([(gate * tensor(2), weight)], 0.1)
    step = optimizer.apply_gradients(pairs)
    initialize()
    return [(run([norm, step], {gate: value})[0], run(weight)) for value in (1.0, 0.0, 2.0)]


@probe("1.15", cases={"elastic": "ElasticAverage", "model": "ModelAverage", "agn": "AGN"})
def local_training(kind):
    getter = getattr(tf.contrib.opt, kind + "CustomGetter")("/cpu:0")
    with tf.variable_scope("", custom_getter=getter):
        weight = tf.get_variable("w", initializer=array(3))
    extra = [True] if kind == "ModelAverage" else []
    arguments = [tf.train.MomentumOptimizer(0.1, 0.5), 1] + extra + [getter, 2]
    optimizer = getattr(tf.contrib.opt, kind + "Optimizer")(*arguments)
    gradient = optimizer.compute_gradients(tf.reduce_sum(weight * tensor(3)))
    step = optimizer.apply_gradients(gradient, global_step())
    run(tf.local_variables_initializer())
    run(tf.global_variables_initializer())
    run(optimizer.get_init_op(*([] if extra else [0])))
    for _ in range(4):
        run(step)
    return {variable.op.name: variable for variable in tf.global_variables() + [weight]}


@probe("1.8")
def elastic_with_global_slots():
    return local_training("ElasticAverage")


@probe("0.12", "1.4", "1.15", tolerance=1e-3)
def lbfgs():
    weight, unused, goal = tf.Variable(array(2, 2)), tf.Variable(1.0), tf.placeholder(tf.float32)
    loss, losses, steps = tf.reduce_sum(tf.square(tf.matmul(weight, tensor(2, 2)) - goal)), [], []
    optimizer = tf.contrib.opt.ScipyOptimizerInterface(loss, method="L-BFGS-B", options={"maxiter": 50})
    initialize()
    optimizer.minimize(None, {goal: 2.0}, [loss], steps.append, losses.append)
    return losses[:4], steps[0], weight, unused


@probe("1.4", "1.15", tolerance=1e-3)
def constraints_and_bounds():
    point = tf.Variable(np.array([7.0, 7.0, 7.0]))
    optimizer = tf.contrib.opt.ScipyOptimizerInterface(
        tf.reduce_sum(tf.square(point)), equalities=[point[0] - 1], inequalities=[point[1] - 2],
        var_to_bounds={point: ([0, 0, 3], np.inf)}, method="SLSQP",
    )  # fmt: skip
    run(point.initializer)
    optimizer.minimize()
    return point


@probe("1.2", "1.15")
def own_external_optimizer():
    class OneStep(tf.contrib.opt.ExternalOptimizerInterface):
        def _minimize(self, initial_val, loss_grad_func, optimizer_kwargs, **others):
            seen.append("packed_bounds" in others)
            return initial_val - optimizer_kwargs["rate"] * loss_grad_func(initial_val)[1]

    seen, optimizer = [], OneStep(model(), rate=0.1)
    initialize()
    optimizer.minimize()
    return seen, tf.trainable_variables()

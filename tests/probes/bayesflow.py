"""The stochastic tensors of tf.contrib.bayesflow."""

import tensorflow as tf
from probing import initialize, probe, raises, run, tensor

VERSIONS = ("0.12", "1.4")


def modules():
    package = tf.contrib.bayesflow
    return package.stochastic_tensor, package.stochastic_graph, package.stochastic_gradient_estimators


def normal(mean):
    return tf.contrib.distributions.Normal(mean, tf.ones_like(mean) * 2)


@probe(*VERSIONS)
def values():
    st = modules()[0]
    mean = tensor(2, 3)
    outside = raises(st.get_current_value_type)
    with st.value_type(st.MeanValue()):
        with st.value_type(st.SampleValue(4)):
            several = st.StochasticTensor(normal(mean))
        centre = st.StochasticTensor(normal(mean), name="centre")
        blocked = st.StochasticTensor(normal(mean), dist_value_type=st.SampleValue(stop_gradient=True))
    one = st.StochasticTensor(normal(mean))
    coin = st.StochasticTensor(tf.contrib.distributions.Bernoulli(logits=mean))
    seen = st.ObservedStochasticTensor(normal(mean), tensor(5, 2, 3))
    nodes = [several, centre, blocked, one, coin, seen]
    gradients = [tf.gradients(tf.cast(node.value(), tf.float32), mean)[0] for node in nodes]
    facts = [(node.name, node.dtype.name, run(tf.shape(node)), node.loss(mean) is None) for node in nodes]
    return outside, facts, gradients, tf.square(centre), centre.mean(), centre.entropy()


ESTIMATORS = {
    "plain": lambda module: module.score_function,
    "none": lambda module: None,
    "constant": lambda module: module.get_score_function_with_constant_baseline(0.5),
    "advantage": lambda module: module.get_score_function_with_advantage(lambda node, loss: loss * loss),
    "baseline": lambda module: module.get_score_function_with_baseline(lambda node, loss: node.mean()),
}


def blocked_mean(mean, loss_fn):
    st = modules()[0]
    gamma = tf.contrib.distributions.Gamma(tf.exp(mean), tf.ones_like(mean))
    return st.StochasticTensor(gamma, dist_value_type=st.MeanValue(stop_gradient=True), loss_fn=loss_fn)


@probe(*VERSIONS, cases=ESTIMATORS)
def surrogate(estimator):
    _, graph, estimators = modules()
    mean = tensor(3)
    first, second, _ = (blocked_mean(mean + n, estimator(estimators)) for n in range(3))
    losses = [tf.square(first), tf.exp(first) * second, mean * mean]
    totals = [graph.surrogate_loss(losses), graph.surrogate_loss(losses, [second])]
    return totals, [tf.gradients(total, mean) for total in totals]


@probe("1.4")
def moving_baseline():
    _, graph, estimators = modules()
    scale = tf.placeholder(tf.float32, [])
    node = blocked_mean(tensor(3), estimators.get_score_function_with_baseline(estimators.get_mean_baseline(0.5)))
    total = graph.surrogate_loss([tf.square(node) * scale])
    initialize()
    return [run(total, {scale: n}) for n in (1, 3, 2)]


@probe(*VERSIONS)
def bad_input():
    st, graph, _ = modules()
    return [
        raises(st.StochasticTensor, tf.contrib.distributions.Normal),
        raises(st.StochasticTensor, normal(tensor(3)), dist_value_type="mean"),
        raises(st.ObservedStochasticTensor, normal(tensor(3)), tensor(3, 2)),
        raises(st.ObservedStochasticTensor, normal(tensor(2, 3)), tensor(3)),
        raises(st.ObservedStochasticTensor, normal(tensor(3)), [1, 2, 3]),
        raises(graph.surrogate_loss, [tf.constant(1.0)]),
        raises(graph.surrogate_loss, [[1.0]]),
    ]

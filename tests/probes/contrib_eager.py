"""tf.contrib.eager with its summaries and checkpoints, and tf.contrib.keras."""

import functools
import glob

import numpy as np
import tensorflow as tf
from probing import array, initialize, probe, run


def eagerly(function):
    @functools.wraps(function)
    def run_eagerly():
        from tensorflow.contrib.eager.python import tfe
        from tensorflow.python.eager import context
        from tensorflow.python.util import nest

        with context.eager_mode():
            return nest.map_structure(lambda x: x.numpy() if hasattr(x, "numpy") else x, function(tfe))

    return run_eagerly


@probe("1.8", "1.15")
@eagerly
def gradients(tfe):
    weight = tfe.Variable(array(2), name="w")

    def loss(x, y):
        return tf.reduce_sum(tf.square(weight * x - y))

    value, pairs = tfe.implicit_value_and_gradients(loss)(2.0, 1.0)
    optimizer = tf.train.MomentumOptimizer(0.1, 0.5)
    optimizer.apply_gradients(tfe.implicit_gradients(tfe.defun(loss))(tf.constant(2.0), tf.constant(1.0)))
    explicit = tfe.gradients_function(loss, ["y"])(2.0, 1.0), tfe.value_and_gradients_function(loss)(2.0, 1.0)
    return value, pairs, explicit, tfe.get_optimizer_variables(optimizer), tfe.num_gpus() >= 0


@probe("1.15")
@eagerly
def metrics(tfe):
    mean, totals = tfe.metrics.Mean("mean loss"), []
    for batch in tfe.Iterator(tf.data.Dataset.range(5).batch(2)):
        totals.append(mean(batch))
    totals += [mean([1.0, 5.0], [3.0, 1.0]), mean.result(), mean.name]
    mean.init_variables()
    mean(2)
    scores = [[0.1, 0.9], [0.8, 0.2]]
    for metric, labels, predictions in (
        (tfe.metrics.Accuracy(), [1, 2, 3], [1, 0, 3]),
        (tfe.metrics.CategoricalAccuracy(), [[0, 1], [0, 1]], scores),
        (tfe.metrics.SparseAccuracy(), [1, 0], scores),
        (tfe.metrics.BinaryAccuracy(0.5), [0, 0], scores[0]),
    ):
        totals += [metric(labels, predictions), metric.result()]
    return totals, mean.result(), tfe.Iterator(tf.data.Dataset.range(1)).next()


@probe("1.15")
def metric_in_graph():
    from tensorflow.contrib.eager.python import tfe

    mean = tfe.metrics.Mean()
    update = mean(tf.constant([1.0, 2.0]))
    run(mean.init_variables())
    return run(update), run(mean.result()), [variable.op.name for variable in tf.local_variables()]


@probe("1.8", "1.15")
@eagerly
def networks(tfe):
    class Net(tfe.Network):
        def __init__(self, name):
            super(Net, self).__init__(name=name)
            self.first = self.track_layer(tf.layers.Dense(2))
            self.rest = self.track_layer(tfe.Sequential([tf.tanh, tf.layers.Dense(1), tf.layers.Dense(1)]))

        def call(self, inputs):
            return self.rest(self.first(inputs))

    first, second, inputs = Net("first"), Net("second"), tf.constant(array(2, 2))
    first(inputs)
    for variable in first.variables:
        variable.assign(array(*variable.shape.as_list()))
    tfe.restore_network_checkpoint(second, tfe.save_network_checkpoint(first, "./net", global_step=1))
    return [variable.name for variable in first.variables], second(inputs), first.get_layer(index=0).name


@probe("1.8", "1.15")
@eagerly
def saving_by_name(tfe):
    weight = tfe.Variable(3.0, name="saved")
    path = tfe.Saver([weight]).save("./model", 2)
    with tfe.restore_variables_on_create(path):
        fresh = tfe.Variable(0.0, name="saved")
    weight.assign(0.0)
    tfe.Saver([weight]).restore(path)
    return path, weight, fresh


@probe("1.15")
@eagerly
def saving_objects(tfe):
    tracker = tf.contrib.checkpoint.UniqueNameTracker()
    for value in (1.0, 2.0):
        tracker.track(tfe.Variable(value), "x")
    root = tfe.Checkpoint(tracker=tracker, items=tf.contrib.checkpoint.List([tfe.Variable(3.0)]))
    return [name for name, _ in tf.train.list_variables(root.save("./objects"))]


@probe("1.8", "1.15")
@eagerly
def summaries(tfe):
    summary = tf.contrib.summary
    with summary.create_file_writer("log").as_default():
        summary.scalar("unrecorded", 1.0, step=0)
        for step in range(3):
            with summary.record_summaries_every_n_global_steps(2, tf.constant(step, tf.int64)):
                summary.scalar("loss", step / 4.0, step=step)
        with summary.always_record_summaries():
            summary.histogram("weights", array(3), family="net", step=7)
        summary.flush()
    events = tf.train.summary_iterator(glob.glob("log/*")[0])
    return [(event.step, value.tag, value.simple_value) for event in events for value in event.summary.value]


@probe("1.2", "1.3")
def keras_in_contrib():
    from tensorflow.contrib import keras
    from tensorflow.contrib.keras.api.keras.layers import Dense
    from tensorflow.contrib.keras.python.keras import backend
    from tensorflow.contrib.keras.python.keras.layers.core import Activation

    inputs = keras.layers.Input((2,))
    model = keras.models.Model(inputs, Activation("tanh")(Dense(1)(inputs)))
    initialize()
    return run(backend.square(model.output), {inputs: array(2, 2)}), np.array(keras.utils.to_categorical([1], 2), float)

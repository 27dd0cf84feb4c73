"""The names that tf.keras has lost, and its inner modules."""

import importlib
import os

import numpy as np
import tensorflow as tf
from probing import array, before, probe, raises, run


def pinned(model):
    model.set_weights([array(*w.shape, seed=index) for index, w in enumerate(model.get_weights())])
    return model


def network(outputs=3, loss="categorical_crossentropy", last="softmax"):
    model = tf.keras.models.Sequential([tf.keras.layers.Dense(outputs, activation=last, input_shape=(2,))])
    model.compile("sgd", loss, metrics=["accuracy"])
    return pinned(model)


@probe("1.4", "1.15")
def classes_and_probabilities():
    models = [network(), network(1, "binary_crossentropy", "sigmoid")]
    return [(m.predict_classes(array(3, 2), verbose=0), m.predict_proba(array(3, 2), verbose=0)) for m in models]


@probe("1.4", "1.15")
def scikit_learn_classifier():
    from sklearn.model_selection import cross_val_score
    from tensorflow.python.keras.wrappers.scikit_learn import KerasClassifier

    x, y = array(6, 2), np.array([5, 7, 9, 9, 7, 5])
    wrapper = KerasClassifier(network, outputs=3, epochs=2, batch_size=4, shuffle=False, verbose=0)
    history = wrapper.fit(x, y).history
    results = [history["loss"], wrapper.predict(x), wrapper.predict_proba(x[:1]), wrapper.score(x, y)]
    return results, cross_val_score(wrapper, x, y, cv=2), raises(wrapper.set_params, colour=1)


@probe("1.15")
def scikit_learn_regressor():
    wrapper = tf.keras.wrappers.scikit_learn.KerasRegressor(network, outputs=1, loss="mse", last=None, verbose=0)
    wrapper.set_params(epochs=3).fit(array(4, 2), array(4))
    return wrapper.predict(array(2, 2)), wrapper.score(array(4, 2), array(4)), sorted(wrapper.get_params())


@probe("1.15")
def hdf5_matrix():
    import h5py

    with h5py.File("rows.h5", "w") as file:
        file["x"] = array(8, 2)
    rows = tf.keras.utils.HDF5Matrix("rows.h5", "x", 2, 7, lambda values: 2 * values)
    parts = [rows[1], rows[:2], rows[[0, 3]], rows[np.array([4])], raises(rows.__getitem__, 5)]
    history = network(2, "mse").fit(rows, rows, batch_size=2, shuffle="batch", verbose=0).history
    return parts, rows.shape, len(rows), rows.ndim, rows.size, str(rows.dtype), history["loss"]


@probe("1.4", "1.15")
def converted_kernels():
    model = pinned(tf.keras.models.Sequential([tf.keras.layers.Conv2D(1, (2, 3), input_shape=(3, 3, 2))]))
    tf.keras.utils.convert_all_kernels_in_model(model)
    return model.get_weights()


@probe("1.15")
def too_few_gpus():
    return [raises(tf.keras.utils.multi_gpu_model, network(), gpus) for gpus in (1, [0], 99)]


@probe("1.4", "1.7", "1.8")
def image_transforms():
    image, matrix = tf.keras.preprocessing.image, np.array([[0.9, 0.2, 0.1], [0, 1, 0.7], [0, 0, 1]])
    shifted = image.random_channel_shift(array(1, 1, 2), intensity=0.1, channel_axis=0)
    return image.flip_axis(array(2, 2), 1), image.apply_transform(array(2, 3, 1), matrix, 2), shifted


@probe("1.15", cases={"by_gate": 1, "fused": 2})
def peephole_cell(implementation):
    cell = tf.keras.experimental.PeepholeLSTMCell(2, implementation=implementation)
    model = pinned(tf.keras.Sequential([tf.keras.layers.RNN(cell, input_shape=(3, 2), name="rnn")]))
    return [weight.name.split("/")[-1] for weight in model.weights], model.predict(array(1, 3, 2))


@probe("1.15")
def cosine_schedules():
    schedules = tf.keras.experimental
    return schedules.LinearCosineDecay(0.1, 10, alpha=0.1)(3), schedules.NoisyLinearCosineDecay(0.1, 10, 0.0)(3)


@probe("1.15")
def experimental_export():
    tf.keras.experimental.export_saved_model(network(), "export")
    loaded = tf.keras.experimental.load_from_saved_model("export").predict(array(1, 2))
    with tf.Graph().as_default(), tf.Session() as session:
        signature = tf.saved_model.loader.load(session, ["serve"], "export").signature_def["serving_default"]
        (x,), (y,) = signature.inputs.values(), signature.outputs.values()
        return loaded, session.run(y.name, {x.name: array(1, 2)}), os.listdir("export/assets")


@probe("1.15")
def no_pools_to_end():
    return tf.keras.experimental.terminate_keras_multiprocessing_pools()


@probe("1.15")
def policies():
    mixed = tf.keras.mixed_precision.experimental
    mixed.set_policy("infer")
    found = [mixed.Policy("mixed_float16"), mixed.Policy("float64"), mixed.global_policy()]
    mixed.set_policy(None)
    kinds = [(p.compute_dtype, p.variable_dtype, p.should_cast_variables, p.loss_scale is None) for p in found]
    return kinds, raises(mixed.set_policy, "mixed_float16")


LOSS_SCALES = {
    "number": lambda: 8,
    "dynamic": lambda: "dynamic",
    "object": lambda: tf.train.experimental.DynamicLossScale(4, increment_period=1),
}


@probe("1.15", cases=LOSS_SCALES)
def scaled_loss(make_scale):
    weight = tf.Variable(1.0, use_resource=True)
    optimizer = tf.keras.mixed_precision.experimental.LossScaleOptimizer(tf.keras.optimizers.SGD(0.1), make_scale())
    step = optimizer.minimize(lambda: weight**2, [weight])
    run(tf.global_variables_initializer())
    run(step)
    return run(weight), float(run(optimizer.loss_scale()))


@probe("1.12", "1.15")
def version():
    return tf.keras.__version__


INNER_NAMES = {
    "1.4": "layers.Dense models.Model _impl.keras.layers.Dense _impl.keras.engine.topology.Layer "
    "_impl.keras.layers.recurrent.LSTM _impl.keras.optimizers.Adam _impl.keras.utils.np_utils.to_categorical",
    "1.12": "layers.merge.Add layers.normalization.BatchNormalization optimizers.SGD engine.InputSpec",
    "1.15": "layers.core.Dense layers.recurrent.GRU layers.recurrent_v2.GRU engine.training.Model optimizers.Adam "
    "optimizer_v2.adam.Adam engine.base_layer.Layer utils.data_utils.Sequence utils.io_utils.HDF5Matrix "
    "backend.get_session callbacks.EarlyStopping api._v1.keras.layers.Dense layers.advanced_activations.PReLU",
}


@probe(*INNER_NAMES)
def inner_modules():
    """Whether each name is the object that tf.keras has."""
    names, same = INNER_NAMES["1.4" if before("1.5") else "1.12" if before("1.13") else "1.15"], {}
    homes = [getattr(tf.keras, name) for name in ("layers", "models", "optimizers", "utils", "backend", "callbacks")]
    for dotted in names.split():
        module, _, name = dotted.rpartition(".")
        found = getattr(importlib.import_module("tensorflow.python.keras." + module), name)
        same[dotted] = any(found is getattr(home, name, None) for home in homes)
    return same


@probe("1.15")
def inner_helpers():
    from tensorflow.python.keras.engine.network import Network
    from tensorflow.python.keras.layers.convolutional import Conv, Deconv2D
    from tensorflow.python.keras.utils import conv_utils

    namespace = {}
    exec("from tensorflow.python.keras.layers import *", namespace)
    kinds = issubclass(namespace["Conv2D"], Conv), Deconv2D.__name__, isinstance(network(), Network)
    return kinds, conv_utils.normalize_tuple(2, 2, "size")

"""Defaults, keywords and numbers of tf.keras that changed."""

import numpy as np
import tensorflow as tf
from keras_names import network, pinned
from probing import array, probe, run, tensor


@probe("1.4", "1.10", "1.11", "1.15")
def initializer_defaults():
    module = tf.keras.initializers
    drawn = [make(seed=1)((3,)) for make in (module.RandomNormal, module.RandomUniform, module.TruncatedNormal)]
    named = [module.get("uniform").get_config()["minval"] == 0, module.get("normal").get_config()["stddev"]]
    return drawn, module.RandomUniform(0.5, 2.0, 1)((2,)), named


@probe("1.4", "1.9", "1.10", "1.11", "1.15")
def scaled_initializers():
    module = tf.keras.initializers
    return [make(seed=1)((2, 2)) for make in (module.VarianceScaling, module.he_normal, module.glorot_normal)]


def trained(optimizer, scale=1.0):
    model = network(1, "mse", None)
    model.compile(optimizer, lambda y_true, y_pred: scale * (y_true - y_pred) ** 2)
    for _ in range(2):
        model.train_on_batch(array(4, 2), array(4, 1))
    return model.get_weights()


NAMES = ("adadelta", "adagrad", "adam", "rmsprop")


@probe("1.13", "1.15", cases={name: name for name in NAMES})
def optimizer_by_name(name):
    return trained(name)


@probe("1.13", "1.15")
def default_rates():
    """The first Adamax and Nadam read their step count in a race, so their steps cannot be compared."""
    return [tf.keras.backend.get_value(tf.keras.optimizers.get(name).lr) for name in ("adamax", "nadam")]


@probe("1.4", "1.5", "1.6")
def optimizer_epsilon():
    return trained(tf.keras.optimizers.RMSprop(0.1), scale=1e-7)


@probe("1.4", "1.9", "1.10", "1.15")
def clipped_norm():
    return trained(tf.keras.optimizers.SGD(lr=0.5, momentum=0.5, clipnorm=0.1))


@probe("1.4", "1.15")
def renamed_keywords():
    keras = tf.keras
    described = keras.utils.serialize_keras_object(instance=keras.regularizers.l2(l=0.5))
    return [
        keras.preprocessing.text.text_to_word_sequence(text="One, two"),
        len(keras.preprocessing.text.one_hot(text="a b", n=9)),
        keras.utils.deserialize_keras_object(identifier="f", module_objects={"f": abs})(-1),
        described["config"]["l2"],
        keras.callbacks.ModelCheckpoint("file", period=3).period,
        keras.layers.GRU(2, implementation=2).implementation,
    ]


@probe("1.4")
def first_keywords():
    keras, one = tf.keras, tf.ones([1])
    enqueuer = keras.utils.GeneratorEnqueuer(iter([1, 2, 3]), False, wait_time=0.01)
    return [
        keras.metrics.deserialize(name="mse").__name__,
        keras.backend.batch_normalization(tensor(1, 1), one, one, one, one, 0.5),
        keras.layers.Conv1D(1, 1, 1, "same", 2).dilation_rate,
        bool(enqueuer.is_running()),
    ]


@probe("1.8")
def preprocessing_mode():
    return [tf.keras.applications.vgg16.preprocess_input(array(1, 1, 3), mode=mode) for mode in ("tf", "caffe")]


@probe("1.15")
def late_defaults():
    keras = tf.keras
    linear = type(keras.experimental.LinearModel().kernel_initializer).__name__
    moved = keras.preprocessing.image.apply_affine_transform(array(3, 2, 1), tx=1, theta=20)
    return linear, keras.losses.LogCosh().name, keras.losses.KLDivergence().name, moved


@probe("1.8", "1.15")
def layer_methods():
    class Counting(tf.keras.layers.Layer):
        def call(self, inputs):
            self.add_update(tf.identity(inputs), inputs=inputs)
            self.add_loss(tf.reduce_sum(inputs), inputs=inputs)
            return 2 * inputs

    layer, inputs = Counting(), tensor(1, 2)
    return run(layer.apply(inputs)), len(layer.get_updates_for(inputs)), layer.get_losses_for(inputs)


@probe("1.4", "1.5", "1.15")
def history_keys():
    x, y = array(4, 2), np.eye(3)[[0, 1, 2, 0]]
    return network().fit(x, y, validation_data=(x, y), shuffle=False, verbose=0).history


@probe("1.15", cases={name: name for name in ("model", "model.keras", "model.weights.h5")})
def saved_as_hdf5(name):
    import h5py

    network().save(name)
    is_hdf5 = h5py.is_hdf5(name)
    model = tf.keras.models.load_model(name)
    model.save_weights(name)
    other = network()
    other.set_weights([0 * weight for weight in other.get_weights()])
    other.load_weights(name)
    return is_hdf5, other.predict(array(1, 2))


@probe("1.4", "1.15")
def recurrent_layers():
    layers = tf.keras.layers
    stack = [layers.LSTM(2, return_sequences=True, input_shape=(2, 2)), layers.GRU(2), layers.BatchNormalization()]
    model = pinned(tf.keras.models.Sequential(stack))
    model.compile("sgd", "mse")
    return [model.train_on_batch(array(3, 2, 2), array(3, 2)) for _ in range(2)]


@probe("1.15")
def augmented_images():
    ranges = {"rotation_range": 30, "height_shift_range": 0.3, "shear_range": 10, "zoom_range": 0.2}
    return next(tf.keras.preprocessing.image.ImageDataGenerator(**ranges).flow(array(1, 4, 3, 1), seed=1))


@probe("1.12", "1.15")
def recurrent_weight_names():
    layers = tf.keras.layers
    stack = layers.RNN([layers.GRUCell(1, use_bias=False), layers.GRUCell(1, use_bias=False)], name="stack")
    for layer in (layers.LSTM(1, name="one"), layers.Bidirectional(layers.SimpleRNN(1, name="way"), name="two"), stack):
        layer(tensor(1, 2, 2))
    return [variable.op.name for variable in tf.trainable_variables()]

"""Standalone Keras: 2.2.5 beside TensorFlow 1.15, and 2.0.9 beside 1.4."""

import importlib

import keras
import numpy as np
import tensorflow as tf
from keras import backend as K
from keras import layers, optimizers
from keras.engine.topology import Layer
from keras.models import Model, Sequential, load_model
from probing import array, before, probe


def pinned(model):
    model.set_weights([array(*weight.shape, seed=seed) / 2 for seed, weight in enumerate(model.get_weights())])
    return model


def classifier(optimizer):
    hidden = layers.Dense(3, input_dim=2, activation="tanh", trainable=False)  # or old Keras's updates would race
    model = pinned(Sequential([hidden, layers.Dense(2, activation="softmax")]))
    model.compile(optimizer, "categorical_crossentropy", metrics=["accuracy"])
    return model


X, Y = array(4, 2), keras.utils.np_utils.to_categorical([0, 1, 1, 0])
OPTIMIZERS = {
    "adadelta by name": lambda: "adadelta",
    "adagrad by name": lambda: "Adagrad",
    "clipped together": lambda: optimizers.SGD(lr=1.0, momentum=0.5, clipnorm=0.01),
    "rmsprop": lambda: optimizers.RMSprop(lr=0.1, clipvalue=0.01),
    "tensorflow's": lambda: tf.train.MomentumOptimizer(0.1, 0.9),
}


@probe("1.15", cases=OPTIMIZERS)
def training(optimizer):
    model = classifier(optimizer())
    history = model.fit(X, Y, batch_size=2, nb_epoch=2, shuffle=False, verbose=0).history
    return [
        model.layers[0].kernel.name,
        history,
        model.get_weights()[-2],
        model.predict_classes(X),
        model.predict_proba(X)[0],
    ]


@probe("1.4", cases={name: name for name in ("adam", "Adamax", "SGD", "RMSprop")})
def decay(name):
    """On 1.15, reading the step count raced with adding to it."""
    model = Sequential([layers.Dense(1, use_bias=False, input_dim=1, kernel_initializer="zeros")])
    model.compile(getattr(optimizers, name)(1.0, decay=1.0), lambda truth, output: K.sum(output))
    return [model.train_on_batch(np.ones(1), np.ones(1)) for _ in range(4)]


@probe("1.15")
def saving_goes_on_training():
    model = classifier("adadelta")
    model.train_on_batch(X, Y)
    model.save("whole.model")
    model.save_weights("weights")
    loaded = load_model("whole.model")
    losses = [loaded.train_on_batch(X, Y)[0] for _ in range(2)]
    loaded.load_weights("weights")
    return [losses, loaded.predict(X)[0], isinstance(loaded.layers[0], layers.Dense), isinstance(loaded, Sequential)]


@probe("1.4", "1.15", cases={"rows": (4, 2), "images": (2, 2, 3, 2)})
def moving_statistics(shape):
    model = Sequential([layers.BatchNormalization(momentum=0.9, input_shape=shape[1:])])
    model.compile("sgd", "mse")
    seen = []
    for seed in range(3):
        model.train_on_batch(array(*shape, seed=seed), array(*shape))
        seen.append(model.get_weights()[2:] if len(shape) == 2 or not before("1.5") else model.get_weights()[2])
        if seed == 1 and not before("1.5"):
            model.save("normalizing.model")
            model = load_model("normalizing.model")
    return seen


LAYERS = {
    "Dense": lambda: layers.Dense(output_dim=2, init="uniform", bias=False, input_shape=(3,)),
    "Convolution2D": lambda: layers.Convolution2D(1, 2, 3, border_mode="same", subsample=(2, 2), input_shape=(3, 3, 1)),
    "Conv2D": lambda: layers.Conv2D(1, (2, 2), strides=2, input_shape=(4, 4, 1)),
    "Convolution1D": lambda: layers.Convolution1D(nb_filter=1, filter_length=2, input_dim=2, input_length=3),
    "MaxPooling1D": lambda: layers.MaxPooling1D(pool_length=2, stride=1, input_shape=(3, 1)),
    "LSTM": lambda: layers.LSTM(output_dim=2, input_dim=2, input_length=3, consume_less="gpu"),
    "GRU": lambda: layers.recurrent.GRU(2, input_shape=(3, 2)),
    "Dropout": lambda: layers.core.Dropout(p=0.5, input_shape=(2,)),
}


@probe("1.15", cases=LAYERS)
def keras_1_spellings(layer):
    model = pinned(Sequential([layer()]))
    return [model.name, model.layers[0].name, model.predict(array(1, *model.input_shape[1:]))]


@probe("1.4", cases={mode: mode for mode in ("sum", "mul", "concat", "dot", "cos")})
def merge(mode):
    inputs = [layers.Input((3, 1)), layers.Input((3, 1))]
    model = Model(input=inputs, output=layers.merge(inputs, mode=mode, concat_axis=1, dot_axes=1))
    return model.predict([array(1, 3, 1), array(1, 3, 1, seed=1)])


class Scale(Layer):
    def build(self, input_shape):
        self.shape_given = repr(input_shape)
        self.gain = self.add_weight((input_shape[1],), initializer="one", name="gain")
        self.offset = K.zeros((input_shape[1],), name="offset")
        self.trainable_weights = [self.gain, self.offset]
        super(Scale, self).build(input_shape)

    def call(self, x):
        return x * self.gain + self.offset


@probe("1.15")
def own_layer_and_updates():
    x, scale = keras.Input((2,)), Scale()
    model = Model(x, layers.concatenate([scale(x), x]))
    updates = optimizers.SGD(0.1).get_updates(model.trainable_weights, [], K.sum(model.output))
    K.function([x], [], updates=updates)([X])
    return [[layer.name for layer in model.layers], scale.shape_given, model.get_weights()]


@probe("1.15")
def backend():
    outside = tf.Variable(2.0)
    return [K.get_session().run(outside), K.get_session() is tf.get_default_session(), K.common.image_dim_ordering(),
            K.eval(K.logsumexp(K.ones((2,)))), K.tensorflow_backend.tf is tf, keras.__version__]  # fmt: skip


@probe("1.15")
def deep_imports():
    names = """layers.core:Lambda layers.convolutional:Convolution2D layers.advanced_activations:LeakyReLU
        layers.normalization:BatchNormalization layers.embeddings:Embedding layers.merge:add layers.pooling:MaxPool2D
        layers.wrappers:TimeDistributed engine:InputSpec engine.training:Model utils.data_utils:get_file
        utils.generic_utils:Progbar utils.vis_utils:plot_model utils.conv_utils:conv_output_length objectives:mse
        backend.tensorflow_backend:set_session preprocessing.sequence:pad_sequences preprocessing.text:Tokenizer
        preprocessing.image:ImageDataGenerator datasets.mnist:load_data applications.vgg16:VGG16 models:Input
        wrappers.scikit_learn:KerasClassifier
        callbacks:EarlyStopping constraints:maxnorm regularizers:l2 initializers:RandomNormal metrics:binary_accuracy"""
    pairs = [name.split(":") for name in names.split()]
    return [callable(getattr(importlib.import_module("keras." + module), name)) for module, name in pairs]


@probe("1.15")
def star_imports():
    space = dict(globals())
    for module in ("keras.layers", "keras.layers.core", "keras.models", "keras.optimizers", "keras.callbacks"):
        exec("from %s import *" % module, space)
    return [name in space for name in ("Dense", "Input", "concatenate", "Adam", "ModelCheckpoint", "model_from_json")]


@probe("1.15")
def generators():
    def batches():
        while True:
            yield X, Y

    model = classifier("sgd")
    history = model.fit_generator(batches(), samples_per_epoch=2, nb_epoch=2, verbose=0, max_q_size=1).history
    return [history["loss"], np.round(model.evaluate_generator(batches(), val_samples=1), 4)]

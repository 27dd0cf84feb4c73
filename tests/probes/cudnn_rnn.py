"""What tf.contrib.cudnn_rnn did without a GPU: it named, shaped and rearranged the parameters."""

import tensorflow as tf
from probing import probe, tensor

KINDS = {"lstm": "LSTM", "gru": "GRU", "tanh": "RNNTanh", "relu": "RNNRelu"}


def built(kind, *args, **kwargs):
    layer = getattr(tf.contrib.cudnn_rnn, "Cudnn" + kind)(*args, **kwargs)
    layer.build([None, None, 1])
    return layer


@probe("1.5", "1.15", cases=KINDS)
def saved_names(kind):
    with tf.variable_scope("model"):
        layer = built(kind, 2, 2, direction="bidirectional" if kind == "LSTM" else "unidirectional")
    names = [variable.op.name for variable in tf.global_variables() + layer.trainable_variables]
    saved = [spec.name for saveable in tf.get_collection(tf.GraphKeys.SAVEABLE_OBJECTS) for spec in saveable.specs]
    return names, saved, str(layer.canonical_weight_shapes), len(layer.canonical_bias_shapes), layer.state_shape(3)


@probe("1.15", cases={name: KINDS[name] for name in ("lstm", "gru", "tanh")})
def canonical_form(kind):
    with tf.Graph().as_default():  # whose GPU ops must stay out of the session
        layer = built(kind, 1, 2, direction="bidirectional")
    weights = [tensor(*shape, seed=index) for index, shape in enumerate(layer.canonical_weight_shapes)]
    biases = [tensor(*shape, seed=index) for index, shape in enumerate(layer.canonical_bias_shapes)]
    converter = layer.saveable.format_converter
    if hasattr(converter, "_cu_canonical_to_tf_canonical"):  # real TensorFlow needs a GPU to unpack the vector
        return converter._cu_canonical_to_tf_canonical(weights, biases)
    return converter.opaque_to_tf_canonical(tf.concat([tf.reshape(part, [-1]) for part in weights + biases], 0))

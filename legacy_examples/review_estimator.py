# Written for TensorFlow 1.12.
"""An Estimator sorts reviews: it trains, goes on from its checkpoint, predicts, and is served from its export."""

import tfcompat_legacy  # noqa: F401

import json
import os
import shutil
import tempfile

import numpy as np
import tensorflow as tf
from tensorflow.contrib import learn, predictor

REVIEWS = ["a fine film", "a dull film", "fine acting", "dull and slow", "warm and fine", "slow acting"]
LIKED = np.array([1, 0, 1, 0, 1, 0])
NEW_REVIEWS = ["warm acting", "a slow film"]
LENGTH = 4


def model_fn(features, labels, mode, params):
    random = np.random.RandomState(0)
    table = tf.get_variable("embeddings", initializer=random.randn(params["words"], 3).astype(np.float32))
    meaning = tf.reduce_mean(tf.nn.embedding_lookup(table, features["words"]), axis=1)
    logits = tf.layers.dense(meaning, 2, kernel_initializer=tf.constant_initializer(random.randn(3, 2)))
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, {"liked": tf.nn.softmax(logits)[:, 1]})
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    train_op = tf.train.AdamOptimizer(0.05).minimize(loss, tf.train.get_global_step())
    metrics = {"accuracy": tf.metrics.accuracy(labels, tf.argmax(logits, 1))}
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train_op, eval_metric_ops=metrics)


def input_fn(words, labels=None, epochs=1):
    return tf.estimator.inputs.numpy_input_fn({"words": words}, labels, batch_size=3, num_epochs=epochs, shuffle=False)


def main(folder):
    vocabulary = learn.preprocessing.VocabularyProcessor(LENGTH)
    words = np.array(list(vocabulary.fit_transform(REVIEWS)))
    vocabulary.save(os.path.join(folder, "vocabulary"))
    params = {"words": len(vocabulary.vocabulary_)}
    tf.estimator.Estimator(model_fn, folder, params=params).train(input_fn(words, LIKED, None), steps=10)

    # A new estimator finds the checkpoint, with Adam's state.
    restored = tf.estimator.Estimator(model_fn, folder, params=params)
    restored.train(input_fn(words, LIKED, None), max_steps=30)
    scores = restored.evaluate(input_fn(words, LIKED))

    vocabulary = learn.preprocessing.VocabularyProcessor.restore(os.path.join(folder, "vocabulary"))
    new_words = np.array(list(vocabulary.transform(NEW_REVIEWS)))
    receiver = tf.estimator.export.build_raw_serving_input_receiver_fn(
        {"words": tf.placeholder(tf.int64, [None, LENGTH])}
    )
    serve = predictor.from_saved_model(restored.export_savedmodel(os.path.join(folder, "export"), receiver))
    return {
        "scores": {name: float(value) for name, value in scores.items()},
        "predicted": [float(row["liked"]) for row in restored.predict(input_fn(new_words))],
        "served": serve({"words": new_words})["liked"].tolist(),
    }


if __name__ == "__main__":
    scratch = tempfile.mkdtemp()
    try:
        print(json.dumps(main(scratch), sort_keys=True))
    finally:
        shutil.rmtree(scratch)

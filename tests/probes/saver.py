"""How Saver treats paths."""

import os

import tensorflow as tf
from probing import probe, raises, run


@probe("0.12", "1.4", "1.7", "1.8", "1.9", "1.10", "1.11", "1.15")
def missing_checkpoint():
    tf.Variable(0)
    return raises(tf.train.Saver().restore, tf.get_default_session(), "./nothing")


@probe("1.4", "1.15")
def bare_relative_path():
    step = tf.Variable(0)
    run(tf.global_variables_initializer())
    saver = tf.train.Saver(write_version=1)
    path = saver.save(tf.get_default_session(), "./model", step)
    run(step.assign_add(1))
    saver.restore(tf.get_default_session(), "model-0")
    return path, sorted(os.listdir(".")), run(step)


@probe("0.12")
def first_cpu():
    return tf.graph_util.set_cpu0("/job:ps/task:1/gpu:2")

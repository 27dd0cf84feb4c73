"""Clusters, sessions that look after themselves, and synchronous replicas."""

import os

import tensorflow as tf
from probing import before, probe, run, variables

ERAS = ("0.12", "1.0", "1.4", "1.15")


def model():
    step = tf.Variable(0, trainable=False, name="global_step")
    weights, table = tf.Variable([1.0, 2.0], name="weights"), tf.Variable([[1.0], [2.0], [3.0]], name="table")
    rows = tf.placeholder_with_default([2], [None], name="rows")
    return step, tf.reduce_sum(tf.square(weights)) + tf.reduce_sum(tf.square(tf.gather(table, rows)))


@probe(*ERAS)
def placement():
    cluster = tf.train.ClusterSpec({"ps": ["localhost:1", "localhost:2"], "worker": ["localhost:3"]})
    with tf.device(tf.train.replica_device_setter(cluster=cluster, worker_device="/job:worker/task:0")):
        step, loss = model()
        tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss, step)
    return cluster.as_dict(), loss.device, [variable.device for variable in tf.global_variables()]


def two_gradients_in_one_step(make_optimizer):
    step, loss = model()
    optimizer = make_optimizer(tf.train.MomentumOptimizer(0.1, 0.9))
    train = optimizer.minimize(loss, step)
    run(tf.global_variables_initializer())
    run([getattr(optimizer, "chief_init_op", []), optimizer.get_init_tokens_op(1)])
    coordinator = tf.train.Coordinator()
    optimizer.get_chief_queue_runner().create_threads(tf.get_default_session(), coordinator, daemon=True, start=True)
    run(train)
    run(train, {"rows:0": [1, 2]})
    coordinator.request_stop()
    return variables(), run(tf.global_variables())


@probe("0.12")
def summing_replicas():
    return two_gradients_in_one_step(lambda inner: tf.train.SyncReplicasOptimizer(inner, 2, None, None, 0, 1))


@probe(*ERAS)
def averaging_replicas():
    averaging = tf.train.SyncReplicasOptimizerV2 if before("1.0") else tf.train.SyncReplicasOptimizer
    return two_gradients_in_one_step(lambda inner: averaging(inner, 2, 1))


def supervised(train_once):
    supervisor = tf.train.Supervisor(logdir="./logs", summary_op=None, summary_writer=None, save_model_secs=0)
    with supervisor.managed_session() as session:
        result = train_once(session)
        supervisor.saver.save(session, supervisor.save_path)
    return result


def monitored(train_once):
    with tf.train.MonitoredTrainingSession(checkpoint_dir=os.path.abspath("."), save_summaries_steps=None) as session:
        return train_once(session)


@probe("1.0", "1.4", "1.15", cases={"supervisor": supervised, "monitored": monitored})
def resumes(manage):
    losses = []
    for _ in range(2):
        with tf.Graph().as_default():
            step, loss = model()
            train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, step)
            losses.append(manage(lambda session, ops=(loss, train, step): [session.run(op) for op in ops]))
    return losses

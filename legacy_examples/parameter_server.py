# Written for TensorFlow 1.4.
"""A parameter server and a worker on this machine. The worker is killed, comes back, and training goes on."""

import tfcompat_legacy  # noqa: F401

import json
import socket
import subprocess
import sys

import numpy as np
import tensorflow as tf

STEPS_A_LIFE = 10


def free_addresses(count):
    listeners = [socket.socket() for _ in range(count)]
    for listener in listeners:
        listener.bind(("127.0.0.1", 0))
    addresses = ["127.0.0.1:%d" % listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return addresses


def make_cluster(addresses):
    return tf.train.ClusterSpec({"ps": addresses[:1], "worker": addresses[1:]})


def make_variables():
    return tf.train.get_or_create_global_step(), tf.get_variable("weights", initializer=np.zeros((3, 1), np.float32))


def build(cluster):
    features = np.random.RandomState(0).randn(32, 3).astype(np.float32)
    targets = features.dot(np.float32([[1], [-2], [3]]))
    with tf.device(tf.train.replica_device_setter(cluster=cluster, worker_device="/job:worker/task:0")):
        step, weights = make_variables()
        loss = tf.losses.mean_squared_error(targets, tf.matmul(features, weights))
        train = tf.train.GradientDescentOptimizer(0.05).minimize(loss, step)
    return step, loss, train


def work(cluster):
    server = tf.train.Server(cluster, job_name="worker", task_index=0)
    step, loss, train = build(cluster)
    with tf.train.MonitoredTrainingSession(server.target, is_chief=False) as session:
        first_step = int(session.run(step))
        while session.run(step) < first_step + STEPS_A_LIFE:
            session.run(train)
        print(json.dumps({"first_step": first_step, "loss": float(session.run(loss))}))
        sys.stdout.flush()
        sys.stdin.read()  # stays in its session until it is killed


def run_and_kill_worker(addresses):
    command = [sys.executable, __file__] + addresses
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, universal_newlines=True) as worker:
        try:
            return json.loads(worker.stdout.readline())
        finally:
            worker.kill()


def serve(addresses):
    # This process holds the variables. It needs no worker to initialize or to read them.
    server = tf.train.Server(make_cluster(addresses), job_name="ps", task_index=0)
    with tf.device("/job:ps/task:0"):
        step, weights = make_variables()
    with tf.Session(server.target, config=tf.ConfigProto(device_filters=["/job:ps"])) as session:
        session.run(tf.global_variables_initializer())
        lives = [run_and_kill_worker(addresses) for _ in range(2)]
        print(json.dumps({"lives": lives, "step": int(session.run(step)), "weights": session.run(weights).tolist()}))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        work(make_cluster(sys.argv[1:]))
    else:
        serve(free_addresses(2))

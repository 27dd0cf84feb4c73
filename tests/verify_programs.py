"""Programs for `verify`: some with a planted difference, and some whose runs differ only by chance.

The tests run them under the shim on both sides. To run them against real old TensorFlow:

    python tests/verify_programs.py OLD_PYTHON [NAME...]
"""

import json
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

HEADER = "import os, random, tempfile, threading\nimport numpy as np\nimport tensorflow as tf\n"
CHANCE = "chance = np.random.RandomState(random.SystemRandom().getrandbits(31))\n"

NETWORK = """
x, y = tf.placeholder(tf.float32, [None, 6], "x"), tf.placeholder(tf.float32, [None, 3], "y")
width = 8
w = tf.Variable(tf.truncated_normal([6, width], stddev=0.5), name="w")
v = tf.Variable(tf.random_uniform([width, 3], -0.5, 0.5), name="v")
hidden = tf.matmul(x, w)
mean, variance = tf.nn.moments(hidden, [0])
hidden = tf.nn.dropout(tf.nn.relu(tf.nn.batch_normalization(hidden, mean, variance, None, None, 1e-3)), 0.8)
logits = tf.matmul(hidden, v)
loss = tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=y, logits=logits), name="loss")
train = tf.train.AdamOptimizer(0.01, 0.9, 0.999, 1e-8).minimize(loss)
guess = tf.argmax(logits, 1, name="guess")
with tf.Session() as sess:
    tf.global_variables_initializer().run()
    for step in range(12):
        rows = np.random.randn(16, 6)
        train.run({x: rows, y: (rows[:, :3] > random.randint(-1, 1)) * 0.9})
    loss.eval({x: rows, y: np.ones((16, 3))})
    sess.run({"guess": guess}, {x: rows})
"""

REGRESSION = """
def fit(x, steps=8, feed=lambda: None):
    w = tf.Variable(tf.ones([4, 1]), name="w")
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w) - 1), name="loss")
    train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(sess, coordinator)
        try:
            for step in range(steps):
                sess.run([train, loss], feed())
        finally:
            coordinator.request_stop()
            coordinator.join(threads)
table = np.random.RandomState(0).rand(200, 4).astype(np.float32)
"""

UNSEEDED_FEED = CHANCE + REGRESSION + """
x = tf.placeholder(tf.float32, [None, 4], "x")
fit(x, feed=lambda: {x: chance.rand(chance.randint(20, 40), 4)})
"""  # fmt: skip

SHUFFLED_QUEUE = REGRESSION + """
fit(tf.train.shuffle_batch([table], 32, 150, 50, num_threads=3, enqueue_many=True))
"""  # fmt: skip

SHUFFLED_DATASET = REGRESSION + """
rows = tf.data.Dataset.from_tensor_slices(table).shuffle(100).map(lambda row: row + tf.random_uniform([4]) * 0.1)
fit(rows.repeat().batch(32).make_one_shot_iterator().get_next())
"""  # fmt: skip

SAMPLING = """
tf.set_random_seed(3)
words = tf.Variable(tf.random_normal([50, 4]), name="words")
inputs, labels = tf.gather(words, [1, 2, 3]), tf.constant([[4], [5], [6]], tf.int64)
loss = tf.nn.nce_loss(weights=words, biases=tf.zeros([50]), labels=labels, inputs=inputs, num_sampled=5, num_classes=50)
train = tf.train.AdagradOptimizer(0.1, 0.1).minimize(tf.reduce_mean(loss))
choice = tf.multinomial(words / 1.0, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(5):
        sess.run([train, loss])
        sess.run(choice)
"""

RECURRENT = """
cells = tf.nn.rnn_cell if hasattr(tf.nn, "rnn_cell") else tf.contrib.rnn
cell = cells.DropoutWrapper(cells.BasicLSTMCell(5, forget_bias=1.0), input_keep_prob=0.7, output_keep_prob=0.7)
outputs, state = tf.nn.dynamic_rnn(cell, tf.random_normal([4, 20, 3]), dtype=tf.float32)
train = tf.train.RMSPropOptimizer(0.01, 0.9).minimize(tf.reduce_mean(tf.square(outputs - 1)))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(5):
        sess.run([train, state])
"""

MONITORED = """
step = tf.Variable(0, trainable=False, name="global_step", dtype=tf.int64)
w = tf.get_variable("w", [30, 2], initializer=tf.random_normal_initializer(stddev=1.0))
loss = tf.reduce_sum(tf.square(w), name="loss")
tf.summary.scalar("loss", loss)
train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss, step)
with tf.train.MonitoredTrainingSession(checkpoint_dir=tempfile.mkdtemp()) as sess:
    for _ in range(6):
        sess.run([train, step])
"""

ESTIMATOR = """
def model(features, labels, mode):
    logits = tf.layers.dense(tf.layers.dropout(features["x"], 0.2, training=True), 2)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train)
rows = np.random.randn(60, 3).astype(np.float32)
batches = tf.estimator.inputs.numpy_input_fn({"x": rows}, (rows[:, 0] > 0).astype(np.int32), 20, 5, shuffle=True)
tf.estimator.Estimator(model, tempfile.mkdtemp()).train(batches, steps=6)
"""

CALLABLE = """
count = tf.Variable(1.0, name="count")
grow, x = tf.assign_add(count, count * 0.5), tf.placeholder(tf.float32, [])
with tf.Session() as sess:
    sess.run(count.initializer)
    for function, arguments in [(sess.make_callable(grow.op), []), (sess.make_callable(x * 2, [x]), [3.0])] * 2:
        function(*arguments)
"""

KERAS = """
layers = [tf.keras.layers.Dense(4, input_shape=(3,)), tf.keras.layers.Dropout(0.3), tf.keras.layers.Dense(1)]
model = tf.keras.models.Sequential(layers)
model.compile(tf.keras.optimizers.SGD(0.1), "mse")
model.fit(np.random.rand(24, 3), np.random.rand(24, 1), batch_size=8, epochs=2, verbose=0)
"""

THREADS = """
w = tf.Variable(tf.ones([3]), name="w")
x = tf.placeholder(tf.float32, [3], "x")
shrink = tf.assign(w, w * 0.9 + x)
sess = tf.Session()
sess.run(w.initializer)
def work(number):
    for step in range(10):
        sess.run(shrink, {x: [number, step, 1]})
workers = [threading.Thread(target=work, args=(number,)) for number in range(3)]
[worker.start() for worker in workers]
[worker.join() for worker in workers]
sess.run(w * 2)
"""

AVERAGES = """
w = tf.Variable(tf.random_normal([300, 300]), name="w")
train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(tf.square(w)))
with tf.control_dependencies([train]):
    step = tf.train.ExponentialMovingAverage(0.9).apply([w.read_value()])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for index in range(5):
        sess.run([step, w])
"""

CHAOS = """
state = tf.Variable(np.float32([0.2, 0.3]), name="state")
step = tf.assign(state, 3.9 * state * (1 - state))
with tf.Session() as sess:
    sess.run(state.initializer)
    for index in range(150):
        sess.run(step)
"""

ODD_VALUES = """
sparse, text = tf.sparse_placeholder(tf.float32), tf.placeholder(tf.string, [None], "text")
path = tf.placeholder(tf.string, [], "path")
summary = tf.summary.scalar("level", tf.constant(2.0))
with tf.Session() as sess:
    sess.run({"dense": [sparse], "words": tf.string_split(text)},
             {sparse: ([[0, 1]], [3.0], [2, 2]), "text:0": ["a b", ""]})
    sess.run([summary, tf.log([0.0, -1.0, 1.0], name="log"), tf.zeros([0, 3]), tf.constant(True)])
    sess.run(tf.identity(path), {path: os.path.join(tempfile.mkdtemp(), "file")})
    try:
        sess.run(tf.check_numerics(tf.log(0.0), "expected"))
    except tf.errors.OpError:
        pass
"""

# Each must come out the same as itself.
PROGRAMS = {
    "network": NETWORK,
    "unseeded feed": UNSEEDED_FEED,
    "unseeded weights": CHANCE
    + NETWORK.replace("tf.truncated_normal([6, width], stddev=0.5)", "np.float32(chance.randn(6, 8))"),
    "unseeded py_func": CHANCE + REGRESSION + "fit(tf.py_func(lambda: np.float32(chance.rand(9, 4)), [], tf.float32))",
    "shuffled queue": SHUFFLED_QUEUE,
    "shuffled dataset": SHUFFLED_DATASET,
    "set order": REGRESSION + "x = tf.placeholder(tf.float32, [1, 4])\n"
    "fit(x, feed=lambda: {x: [[len(word) for word in set(['a', 'bb', 'ccc', 'dddd'])]]})",
    "new generators": REGRESSION + "x = tf.placeholder(tf.float32, [1, 4])\n"
    "fit(x, feed=lambda: {x: np.random.RandomState().rand(1, 4) * random.Random().choice([1, 2, 3])})",
    "sampling": SAMPLING,
    "recurrent": RECURRENT,
    "monitored": MONITORED,
    "estimator": ESTIMATOR,
    "callable": CALLABLE,
    "keras": KERAS,
    "threads": THREADS,
    "chaos": CHAOS,
    "averages": AVERAGES,
    "odd values": ODD_VALUES,
}

# The program, an edit, and the kind of the first difference that it must give.
PLANTED = {
    "swapped loss arguments": ("network", "labels=y, logits=logits", "labels=logits, logits=y", "update"),
    "initializer's scale": ("network", "stddev=0.5", "stddev=0.505", "variable"),
    "initializer's kind": ("network", "tf.truncated_normal", "tf.random_normal", "variable"),
    "learning rate": ("network", "(0.01,", "(0.0101,", "update"),
    "Adam's epsilon": ("network", "1e-8", "1e-7", "update"),
    "Adam's second decay": ("network", "0.999", "0.998", "variable"),
    "batch norm's epsilon": ("network", "1e-3", "1e-5", "update"),
    "dropout rate": ("network", "0.8)", "0.79)", "update"),
    "sum for mean": ("network", "tf.reduce_mean", "tf.reduce_sum", "update"),
    "wrong axis": ("network", "logits, 1,", "logits, 0,", "result"),
    "argmin": ("network", "tf.argmax", "tf.argmin", "result"),
    "label smoothing": ("network", "* 0.9", "* 0.91", "input"),
    "one late batch": ("network", "x: rows, y: (", "x: rows + (step == 9) * 0.01, y: (", "input"),
    "a step fewer": ("network", "range(12)", "range(11)", "course"),
    "layer's width": ("network", "width = 8", "width = 9", "variable"),
    "loss under a random feed": ("unseeded feed", "w) - 1", "w) - 1.01", "result"),
    "scale of a random feed": ("unseeded feed", "40), 4)", "40), 4) * 2", "input"),
    "scale of random weights": ("unseeded weights", "randn(6, 8))", "randn(6, 8) + 30)", "variable"),
    "rate under a shuffled queue": ("shuffled queue", "(0.01)", "(0.011)", "update"),
    "scale in a shuffled queue": ("shuffled queue", "[table]", "[table / 255]", "input"),
    "noise in a shuffled dataset": ("shuffled dataset", "* 0.1)", "* 0.11)", "input"),
    "Adagrad's first value": ("sampling", "0.1, 0.1)", "0.1, 0.0001)", "variable"),
    "sampling temperature": ("sampling", "/ 1.0", "/ 1.1", "result"),
    "forget bias": ("recurrent", "forget_bias=1.0", "forget_bias=0.99", "result"),
    "RMSProp's decay": ("recurrent", "0.01, 0.9", "0.01, 0.99", "update"),
    "initializer in a monitored session": ("monitored", "stddev=1.0", "stddev=0.99", "variable"),
    "momentum": ("monitored", "0.1, 0.9", "0.1, 0.89", "update"),
    "estimator's rate": ("estimator", "(0.1)", "(0.11)", "update"),
    "estimator's steps": ("estimator", "steps=6", "steps=7", "course"),
    "callable's op": ("callable", "0.5", "0.51", "update"),
    "callable's result": ("callable", "x * 2", "x * 3", "result"),
    "Keras's loss": ("keras", '"mse"', '"mae"', "result"),
    "work in threads": ("threads", "0.9", "0.8", "result"),
    "average's decay": ("averages", "(0.9)", "(0.99)", "update"),
    "averages left out": ("averages", "[step, w]", "[train, w]", "course"),
    "chaotic rate": ("chaos", "3.9", "3.91", "result"),
    "NaN for a number": ("odd values", "-1.0, 1.0", "1.0, 1.0", "result"),
    "text": ("odd values", '"a b"', '"a c"', "input"),
    "summary": ("odd values", "constant(2.0)", "constant(2.1)", "result"),
    "no error": ("odd values", "tf.log(0.0)", "tf.log(1.0)", "course"),
}  # fmt: skip


def sources(name):
    """The reference's source and the candidate's."""
    program, old, new, _ = PLANTED.get(name, (name, "", "", None))
    source = HEADER + PROGRAMS[program]
    assert not old or source.count(old) == 1, name
    return source, source.replace(old, new)


def try_against(python, name, folder):
    program = PLANTED.get(name, [name])[0]
    recording = folder / f"{program}.recording"
    verify = [sys.executable, "-m", "tfcompat_legacy", "verify", "--json"]
    (folder / "program.py").write_text(sources(name)[0])
    if not recording.exists():
        subprocess.run(
            [*verify, "--against", python, "--save", recording, "program.py"], cwd=folder, capture_output=True
        )
    if not recording.exists():
        return "old TensorFlow cannot run it"
    (folder / "program.py").write_text(sources(name)[1])
    done = subprocess.run([*verify, "--recording", recording, "program.py"], cwd=folder, capture_output=True)
    report = json.loads(done.stdout)
    first = next(iter(report["differences"] or report["doubts"]), "")
    is_right = report["verdict"] == ("different" if name in PLANTED else "same")
    return f"{'right' if is_right else 'WRONG'}: {report['verdict']} {textwrap.shorten(str(first), 300)}"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for each in sys.argv[2:] or [*PROGRAMS, *PLANTED]:
            print(f"{each}: {try_against(Path(sys.argv[1]).absolute(), each, Path(scratch))}", flush=True)

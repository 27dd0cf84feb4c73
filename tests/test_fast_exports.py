"""What is saved from a graph does not depend on the fast paths."""

import numpy as np
import pytest
import tensorflow as tf
from speed_support import assert_close, assert_same_on_and_off, fusing_at_once, in_new_session
from support import python, write

BATCH = np.random.RandomState(0).randn(2, 8, 3).astype("float32")


def model(kind):
    x = tf.placeholder(tf.float32, [2, 8, 3], "x")
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(4), tf.nn.rnn_cell.GRUCell(4)])
    if kind == "dynamic":
        last = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)[0][:, -1]
    else:
        last = tf.nn.static_rnn(cell, tf.unstack(x, axis=1), dtype=tf.float32)[0][-1]
    y = tf.identity(tf.layers.dense(last, 2), "y")
    tf.train.MomentumOptimizer(0.1, 0.9).minimize(tf.reduce_sum(tf.square(y - 1)), name="train")
    tf.global_variables_initializer().run()
    return x, y


def train(session, steps=3):
    for _ in range(steps):
        session.run("train", {"x:0": BATCH})
    return session.run("y:0", {"x:0": BATCH})


def test_a_graph_with_a_loop_is_the_same_graph():
    def program(session):
        model("dynamic")
        train(session)
        tf.import_graph_def(tf.GraphDef(node=[tf.NodeDef(name="imported", op="NoOp")]))
        exported = str(session.graph.as_graph_def(add_shapes=True)).splitlines()
        return exported, [op.name for op in session.graph.get_operations()], train(session)

    assert_same_on_and_off(program, fused=True)


def test_an_unrolled_graph_differs_only_in_its_gradient():
    def program(session):
        model("static")
        train(session)
        nodes = [node for node in session.graph_def.node if not node.name.startswith(("gradients", "train"))]
        variables = [(variable.name, variable.shape.as_list()) for variable in tf.global_variables()]
        return [node.SerializeToString(deterministic=True) for node in nodes], variables, tf.random_uniform([]).eval()

    assert_same_on_and_off(program, fused=True)


STOCK = """
    import sys
    import numpy as np
    import tensorflow.compat.v1 as tf
    tf.disable_v2_behavior()
    feeds = {"x:0": np.load("batch.npy")}
    for kind in sys.argv[1:]:
        with tf.Session(graph=tf.Graph()) as session:
            saver = tf.train.import_meta_graph(kind + "/model.meta")
            saver.restore(session, kind + "/model")
            for _ in range(3):
                session.run("train", feeds)
            saver.save(session, kind + "/stock")
        with tf.Session(graph=tf.Graph()) as session:
            tf.saved_model.load(session, ["serve"], kind + "/served")
            np.save(kind + "/served.npy", session.run("y:0", feeds))
"""


def test_stock_tensorflow_loads_and_trains_on_what_was_saved(tmp_path):
    np.save(tmp_path / "batch.npy", BATCH)
    sessions = {}
    with fusing_at_once() as fused:
        for kind in ("dynamic", "static"):
            session = tf.Session(graph=tf.Graph())
            with session.graph.as_default(), session.as_default():
                x, y = model(kind)
                saved, saver = train(session), tf.train.Saver()
                saver.save(session, str(tmp_path / kind / "model"))
                tf.saved_model.simple_save(session, str(tmp_path / kind / "served"), {"x": x}, {"y": y})
                sessions[kind] = session, saver, saved, train(session)
    assert fused
    python(write(tmp_path, {"stock.py": STOCK}), *sessions, cwd=tmp_path)
    for kind, (session, saver, saved, trained_on) in sessions.items():
        assert_close(np.load(tmp_path / kind / "served.npy"), saved)
        train(session)
        saver.restore(session, str(tmp_path / kind / "stock"))
        assert_close(train(session, 0), trained_on)


@pytest.mark.parametrize("source", ["session", "saved model"])
def test_an_unrolled_rnn_converts_to_tflite(tmp_path, source):
    def program(session):
        x, y = model("static")
        expected = train(session)
        if source == "session":
            return expected, tf.lite.TFLiteConverter.from_session(session, [x], [y]).convert()
        tf.saved_model.simple_save(session, str(tmp_path / "served"), {"x": x}, {"y": y})
        return expected, tf.lite.TFLiteConverter.from_saved_model(str(tmp_path / "served")).convert()

    with fusing_at_once():
        expected, converted = in_new_session(program)
    interpreter = tf.lite.Interpreter(model_content=converted)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], BATCH)
    interpreter.invoke()
    assert_close(interpreter.get_tensor(interpreter.get_output_details()[0]["index"]), expected)

"""Have real old TensorFlow write old_models.py's models in every format, as tests/saved_models/VERSION.tar.xz.

usage: python tests/saved_models/record.py ORACLES [VERSION...]
"""

import glob
import json
import os
import subprocess
import sys
import tarfile
import tempfile

FOLDER = os.path.dirname(os.path.abspath(__file__))
VERSIONS = ("0.12", "1.0", "1.1", "1.4", "1.15")


def write_model(name):
    """Runs on the old interpreter."""
    import numpy as np
    import old_models
    import tensorflow as tf
    from tensorflow.python.framework import graph_util
    from tensorflow.python.saved_model import builder

    os.mkdir(name)
    with tf.Graph().as_default() as graph, tf.Session() as session:
        old_models.build(name)
        session.run(tf.global_variables_initializer())
        for seed, variable in enumerate(tf.trainable_variables()):
            values = np.random.RandomState(seed).uniform(-1, 1, variable.get_shape().as_list())
            session.run(variable.initializer, {variable.initializer.inputs[1]: values})
        old_models.train(session)
        tf.train.Saver(write_version=1).save(session, name + "/v1", write_meta_graph=False)
        tf.train.Saver().save(session, name + "/v2")
        frozen = graph_util.convert_variables_to_constants(session, graph.as_graph_def(add_shapes=True), ["y"])
        tf.train.write_graph(frozen, name, "frozen.pb", as_text=False)
        export = builder.SavedModelBuilder(name + "/export")
        export.add_meta_graph_and_variables(session, ["serve"])
        export.save()
        with open(name + "/outcome.json", "w") as file:
            json.dump(old_models.outcome(session), file)


def write_removed_ops():
    """Runs on the old interpreter."""
    import old_models
    import tensorflow as tf

    if hasattr(tf, "data"):
        with tf.Graph().as_default() as graph, tf.Session() as session:
            results = {tensor.name: session.run(tensor).tolist() for tensor in old_models.removed_ops()}
            tf.train.write_graph(graph.as_graph_def(add_shapes=True), ".", "removed_ops.pb", as_text=False)
        with open("removed_ops.json", "w") as file:
            json.dump(results, file)


def without_owner(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def record(oracles, version):
    (python,) = glob.glob(os.path.join(os.path.abspath(oracles), version + ".*", "bin", "python"))
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [python, "-B", "-W", "ignore", os.path.join(FOLDER, "record.py"), "--here"], cwd=scratch, check=True
        )
        with tarfile.open(os.path.join(FOLDER, version + ".tar.xz"), "w:xz") as archive:
            archive.add(scratch, version, filter=without_owner)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--here":
        write_model("recurrent")
        write_model("convolutional")
        write_removed_ops()
    else:
        for chosen in sys.argv[2:] or VERSIONS:
            record(sys.argv[1], chosen)

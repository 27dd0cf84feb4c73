"""What real old TensorFlow saved loads and gives its outputs. saved_models/record.py writes the archives."""

import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from saved_models import old_models
from saved_models.record import FOLDER, VERSIONS
from support import assert_same

import tfcompat_legacy
from tfcompat_legacy.restored.saved.variable_names import UncertainNameError, match

pytestmark = pytest.mark.filterwarnings("ignore")
every_writer = pytest.mark.parametrize("writer", VERSIONS)
every_model = pytest.mark.parametrize("model", old_models.MODELS)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The unpacked archives, which no test may change."""
    folder = tmp_path_factory.mktemp("saved models")
    for version in VERSIONS:
        with tarfile.open(Path(FOLDER, f"{version}.tar.xz")) as archive:
            archive.extractall(folder, filter="data")

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    at_first = contents()
    yield folder
    assert contents() == at_first


def expected(folder):
    return json.loads((folder / "outcome.json").read_text())


def read_graph(path):
    return tf.GraphDef.FromString(path.read_bytes())


@every_model
@pytest.mark.parametrize("target", VERSIONS)
def test_checkpoints_restore_into_a_rebuilt_graph(saved, session, model, target):
    tfcompat_legacy.set_version(target)
    old_models.build(model)
    saver = tf.train.Saver()
    session.graph.finalize()
    for writer in VERSIONS:
        for checkpoint in ("v1", "v2"):
            saver.restore(session, str(saved / writer / model / checkpoint))
            assert_same(old_models.outcome(session), expected(saved / writer / model))


@every_writer
@every_model
def test_meta_graph(saved, session, writer, model):
    folder = saved / writer / model
    session.run(tf.constant(0))  # the session has already seen a modern graph
    tf.train.import_meta_graph(str(folder / "v2.meta"), import_scope="old").restore(session, str(folder / "v2"))
    assert_same(old_models.outcome(session, "old/"), expected(folder))


@every_writer
@every_model
def test_saved_model(saved, session, writer, model):
    tf.saved_model.loader.load(session, ["serve"], str(saved / writer / model / "export"))
    assert_same(old_models.predict(session), expected(saved / writer / model)[0])


@every_writer
@every_model
def test_frozen_graph(saved, session, writer, model):
    tf.import_graph_def(read_graph(saved / writer / model / "frozen.pb"))
    assert_same(old_models.predict(session, "import/"), expected(saved / writer / model)[0])


@pytest.mark.parametrize("writer", ["1.4", "1.15"])
def test_removed_ops(saved, session, writer):
    graph_def = read_graph(saved / writer / "removed_ops.pb")
    results = json.loads((saved / writer / "removed_ops.json").read_text())
    tensors = tf.import_graph_def(graph_def, return_elements=list(results))
    assert_same([value.tolist() for value in session.run(tensors)], list(results.values()))
    assert graph_def == read_graph(saved / writer / "removed_ops.pb")


@every_writer
def test_imported_loop_has_gradients(saved, session, writer):
    folder = saved / writer / "convolutional"
    meta_graph = tf.MetaGraphDef.FromString((folder / "v2.meta").read_bytes())
    meta_graph.meta_info_def.tensorflow_version = f"{writer}.head"
    tf.train.import_meta_graph(meta_graph).restore(session, str(folder / "v2"))
    x, y = map(session.graph.get_tensor_by_name, ("MatrixInverse:0", "y:0"))
    point = old_models.X[:, :2, :2]
    (gradient,) = session.run(tf.gradients(y, x), {x: point})
    up, down = (session.run(y, {x: point + step}).sum() for step in (0.01, -0.01))
    assert gradient.sum() == pytest.approx((up - down) / 0.02, rel=0.01)
    assert meta_graph.meta_info_def.tensorflow_version == f"{writer}.head"


def from_supervisor(folder):
    return tf.train.Supervisor(logdir=str(folder), summary_writer=None).managed_session(start_standard_services=False)


def from_monitored_session(folder):
    return tf.train.MonitoredSession(tf.train.ChiefSessionCreator(checkpoint_dir=str(folder)))


def from_initializers(folder):
    tf.train.init_from_checkpoint(str(folder), {"/": "/"})
    return tf.train.MonitoredSession()


@pytest.mark.parametrize("start", [from_supervisor, from_monitored_session, from_initializers])
def test_other_ways_to_restore(saved, start, tmp_path):
    folder = shutil.copytree(saved / "0.12" / "recurrent", tmp_path / "logs")  # a Supervisor logs there
    with tf.Graph().as_default():
        tf.identity(old_models.recurrent(tf.placeholder(tf.float32, [None, 4, 3], "x")), "y")
        with start(folder) as session:
            assert_same(old_models.predict(session), expected(folder)[0])


def test_missing_key_is_the_one_reported(saved, session):
    tf.get_variable("rnn/multi_rnn_cell/cell_0/basic_lstm_cell/bias", [8])
    tf.get_variable("unsaved", [1])
    with pytest.raises(tf.errors.NotFoundError, match="Key unsaved not found"):
        tf.train.Saver().restore(session, str(saved / "0.12" / "recurrent" / "v2"))


def test_checkpoint_is_one_file_before_0_12(session, tmp_path, caplog):
    tfcompat_legacy.set_version("0.11")
    session.run(tf.Variable(3).initializer)
    path = tf.train.Saver().save(session, str(tmp_path / "model"))
    assert Path(path).is_file()
    assert np.equal(tf.train.NewCheckpointReader(path).get_tensor("Variable"), 3)
    assert "deprecated" not in caplog.text


# The same variables as 0.12, 1.1 and 1.15 name them, for cells that the archives do not hold.
NAMES = [
    ("RNN/LSTMBlockCell/wci", "rnn/lstm_cell/w_i_diag", "rnn/lstm_cell/w_i_diag"),
    ("RNN/GRUBlockCell/w_ru", "rnn/GRUBlockCell/w_ru", "rnn/gru_cell/w_ru"),
    ("LSTMBlockFusedCell/W_0", "lstm_block_wrapper/weights", "lstm_fused_cell/kernel"),
    ("RNN/LayerNormBasicLSTMCell/linear/weights", "rnn/layer_norm_basic_lstm_cell/weights",
     "rnn/layer_norm_basic_lstm_cell/kernel"),
    ("RNN/AttentionCellWrapper/Attention/AttnW", *["rnn/attention_cell_wrapper/attention/attn_w"] * 2),
    ("RNN/InputProjectionWrapper/Linear/Matrix", "rnn/input_projection_wrapper/weights",
     "rnn/output_projection_wrapper/input_projection_wrapper/kernel"),
    ("RNN/EmbeddingWrapper/embedding", *["rnn/embedding_wrapper/embedding"] * 2),
    ("RNN/BasicLSTMCell/Linear/Matrix", "rnn/basic_lstm_cell/weights", "rnn/embedding_wrapper/basic_lstm_cell/kernel"),
    ("attention_decoder/Attention_0/Linear/Matrix", "attention_decoder/Attention_0/weights",
     "attention_decoder/Attention_0/kernel"),
    ("StackRNN/Layer0/BiRNN/FW/BasicRNNCell/Linear/Matrix",
     "stack_bidirectional_rnn/cell_0/fw/basic_rnn_cell/weights",
     "stack_bidirectional_rnn/cell_0/fw/basic_rnn_cell/kernel"),
]  # fmt: skip


@given(
    st.permutations(range(3)),
    st.from_regex(r"([a-z]{1,6}(_\d)?/){0,2}", fullmatch=True),
    st.sampled_from(["", "/Adam_1", "/ExponentialMovingAverage"]),
)
def test_any_generation_finds_any_other(generations, scope, slot):
    wanted, stored = ([scope + row[generation] + slot for row in NAMES] for generation in generations[:2])
    keys = match(wanted, stored)
    assert [keys.get(name, name) for name in wanted] == stored


def test_other_variables_are_not_guessed():
    assert match(["conv/kernel", "rnn/kernel"], ["conv/weights", "rnn/W"]) == {}


@pytest.mark.parametrize(
    ("wanted", "stored"),
    [
        (["rnn/gru_cell/gates/kernel"], ["RNN/GRUCell/Gates/Linear/Matrix", "rnn/gru_cell/gates/weights"]),
        (["rnn/lstm_cell/kernel", "rnn/lstm_cell/weights"], ["RNN/LSTMCell/W_0"]),
        (["multi_rnn_cell/cell_0/lstm_cell/bias"], ["MultiRNNCell/Cell0/LSTMCell/B", "MultiRNNCell/Cell1/LSTMCell/B"]),
    ],
)
def test_uncertain_match_lists_the_candidates(wanted, stored):
    with pytest.raises(UncertainNameError) as error:
        match(wanted, stored)
    assert all(name in str(error.value) for name in wanted + stored)


def test_keras_batch_norm_goes_on_from_a_checkpoint_without_its_correction(session, tmp_path):
    import keras

    model = keras.Sequential([keras.layers.BatchNormalization(momentum=0.5, input_shape=[1])])
    model.set_weights([np.array([value]) for value in (1.0, 0.0, 8.0, 3.0)])
    path = tf.train.Saver(model.weights).save(session, str(tmp_path / "model"))
    saver = tf.train.Saver()
    session.run(tf.global_variables_initializer())
    saver.restore(session, path)
    assert [weight.item() for weight in model.get_weights()] == [1, 0, 8, 3]
    model.compile("sgd", "mse")
    model.train_on_batch(np.array([[2.0], [2.0]]), np.zeros([2, 1]))
    assert [weight.item() for weight in model.get_weights()[2:]] == [5, 1.5]

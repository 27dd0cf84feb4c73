"""Evidence of a program's age that the names in history.tsv do not give."""

from tfcompat_legacy.runtime.table import clue

for _name in ("initialize_all_variables", "initialize_local_variables", "initialize_variables", "all_variables"):
    clue(f"tf.{_name}", f"Calls tf.{_name}, which 0.12 deprecated.", "-0.12", weight=0.3)

# history.tsv starts at 0.12. The release notes date these.
for _name in (
    "global_variables_initializer",
    "local_variables_initializer",
    "global_variables",
    "summary.FileWriter",
    "summary.scalar",
    "summary.merge_all",
):
    clue(f"tf.{_name}", f"Uses tf.{_name}.", "0.12-")
for _name in ("inv", "listdiff", "image.per_image_whitening"):
    clue(f"tf.{_name}", f"Uses tf.{_name}.", "-0.11")

clue("tf.compat.v1", "Uses tf.compat.v1.", "1.13-", weight=0.9)
clue(
    ".BasicLSTMCell .LSTMCell .GRUCell .BasicRNNCell",
    "Gives a cell an input_size.",
    "-1.1",
    weight=0.6,
    when=lambda use: "input_size" in use.keywords,
)
clue("tf.nn.rnn_cell._linear tf.python.ops.rnn_cell._linear", "Uses rnn_cell._linear.", "-0.12")
clue("tf.nn.rnn_cell.linear tf.python.ops.rnn_cell.linear", "Uses rnn_cell.linear.", "-0.8")
clue("tf.python.ops.rnn_cell_impl._linear", "Uses rnn_cell_impl._linear.", "1.2-1.4")
clue("tf.python.ops.rnn_cell_impl._Linear", "Uses rnn_cell_impl._Linear.", "1.4")
clue("tf.python.ops.rnn_cell_impl._RNNCell", "Uses rnn_cell_impl._RNNCell.", "1.0-1.1")
clue("tf.contrib.rnn.python.ops.core_rnn_cell_impl", "Imports core_rnn_cell_impl.", "1.0-1.1")
clue("tf.contrib.rnn.python.ops.core_rnn_cell._linear", "Uses core_rnn_cell._linear.", "1.5-")
clue(
    "tf.nn.dropout",
    "Names a dropout's output `mul`.",
    "-1.13",
    weight=0.6,
    when=lambda use: use.source.has(r"""dropout\w*/mul(:0)?["']"""),
)
clue(
    "tf.nn.softmax_cross_entropy_with_logits tf.nn.sparse_softmax_cross_entropy_with_logits "
    "tf.nn.sigmoid_cross_entropy_with_logits",
    "Names the labels and logits of a cross entropy, as 1.0 made programs do.",
    "1.0-",
    weight=0.4,
    when=lambda use: {"labels", "logits"} <= use.keywords.keys(),
)
for _name in ("stochastic_tensor", "stochastic_graph", "stochastic_gradient_estimators"):
    clue(f"tf.contrib.bayesflow.{_name}", f"Uses bayesflow.{_name}.", "-1.4")

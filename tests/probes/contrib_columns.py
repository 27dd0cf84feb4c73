"""The feature columns of tf.contrib.layers."""

import tensorflow as tf
from probing import array, before, initialize, probe, raises, run, variables

ERAS = ("0.12", "1.0", "1.4", "1.15")


def sparse(values):
    return tf.SparseTensor(tf.constant([[0, 0], [0, 1], [2, 0]], tf.int64), values, tf.constant([3, 2], tf.int64))


def features():
    return {
        "x": tf.constant(array(3, 2)),
        "word": sparse(["a", "c", "z"]),
        "tag": sparse(["b", "a", "b"]),
        "id": sparse(tf.constant([7, 1, 2], tf.int64)),
        "amount": sparse([0.5, 2.0, 3.0]),
    }


class Columns(object):
    def __init__(self):
        layers = self.layers = tf.contrib.layers
        self.x = layers.real_valued_column("x", 2, normalizer=lambda x: 2 * x)
        self.buckets = layers.bucketized_column(self.x, [0, 0.3, 0.3, 1])
        self.word = layers.sparse_column_with_hash_bucket("word", 5, "sqrtn")
        self.tag = layers.sparse_column_with_keys("tag", ["a", "b"], combiner="sum")
        self.id = layers.sparse_column_with_integerized_feature("id", 5, "sum")
        self.weighted = layers.weighted_sparse_column(self.id, "amount")
        self.cross = layers.crossed_column([self.word, self.buckets, self.tag], 11, "sum")


def outcome(outputs):
    run(tf.initialize_all_tables() if before("1.0") else tf.tables_initializer())
    initialize()
    return variables(), outputs


DENSE = {
    "plain": lambda c: [c.x, c.buckets, c.layers.one_hot_column(c.word), c.layers.one_hot_column(c.tag)],
    "embeddings": lambda c: [c.layers.embedding_column(each, 2) for each in (c.word, c.tag, c.weighted, c.cross)],
    "shared": lambda c: c.layers.shared_embedding_columns(
        [c.word, c.layers.sparse_column_with_hash_bucket("tag", 5)], 2
    ),
    "scattered": lambda c: [
        c.layers.hashed_embedding_column("word", 7, 2)
        if before("1.0")
        else c.layers.scattered_embedding_column("word", 7, 2, 123)
    ],
}


@probe(*ERAS, cases=DENSE)
def dense_input(make):
    return outcome(tf.contrib.layers.input_from_feature_columns(features(), make(Columns())))


@probe(*ERAS)
def weighted_sum():
    c = Columns()
    keyed = c.layers.crossed_column([c.cross, c.id], 7, "sum", hash_key=5)
    columns = [c.x, c.buckets, c.word, c.tag, c.weighted, c.cross, keyed]
    return outcome(c.layers.weighted_sum_from_feature_columns(features(), columns, 2)[0])


@probe(*ERAS)
def joint_weighted_sum():
    c = Columns()
    return outcome(c.layers.joint_weighted_sum_from_feature_columns(features(), [c.tag, c.id], 2)[0])


@probe("1.7", "1.15")
def later_options():
    c = Columns()
    with open("words.txt", "w") as file:
        file.write("c\na\n")
    listed = c.layers.sparse_column_with_vocabulary_file("word", "words.txt", 2, 2)
    twice = c.layers.sparse_column_with_hash_bucket("tag", 4, hash_keys=[[1, 2], [3, 4]])
    columns = [
        c.layers.one_hot_column(listed),
        c.layers.one_hot_column(twice),
        c.layers.embedding_column(c.id, 2, "sum", tf.ones_initializer(), max_norm=0.5, trainable=False),
    ]
    given = dict(features(), word=tf.constant(["a", "", "z"]))
    return outcome(c.layers.input_from_feature_columns(given, columns))


@probe("1.4", "1.15")
def with_core_functions():
    c = Columns()
    dense = tf.feature_column.input_layer(features(), [c.x, c.buckets, c.layers.embedding_column(c.weighted, 2)])
    return outcome([dense, tf.feature_column.linear_model(features(), [c.x, c.word, c.cross])])[1]


@probe("1.4", "1.15")
def sequences():
    c = Columns()
    columns = [c.layers.real_valued_column("x"), c.layers.embedding_column(c.word, 2), c.layers.one_hot_column(c.id)]
    return outcome(c.layers.sequence_input_from_feature_columns(features(), columns))


@probe("0.12", "1.15")
def parsing():
    c = Columns()
    example = tf.train.SequenceExample()
    example.context.feature["id"].int64_list.value.append(8)
    example.feature_lists.feature_list["y"].feature.add().float_list.value.extend([1, 2])
    y = c.layers.real_valued_column("y", 2, 3)
    parsed = c.layers.parse_feature_columns_from_examples(
        [tf.train.Example(features=example.context).SerializeToString()], [c.id, y]
    )
    context, steps = c.layers.parse_feature_columns_from_sequence_examples(example.SerializeToString(), [c.id], [y])
    placeholders = c.layers.make_place_holder_tensors_for_base_features([c.buckets, c.weighted])
    return [
        parsed[c.id].values, parsed["y"], context["id"].values, steps["y"],
        sorted(c.layers.create_feature_spec_for_parsing([c.cross])),
        sorted(placeholders), placeholders["x"].get_shape().as_list(),
        c.layers.transform_features(features(), [c.buckets])[c.buckets],
        [(column.name, column.dimension) for column in c.layers.infer_real_valued_columns(tf.zeros([1, 2, 3]))],
    ]  # fmt: skip


@probe("1.15")
def errors():
    c = Columns()
    return [
        raises(c.layers.input_from_feature_columns, features(), [c.word]),
        raises(c.layers.check_feature_columns, [c.x, c.x]),
        raises(c.layers.bucketized_column, c.x, [2, 1]),
        raises(c.layers.crossed_column, [c.x, c.word], 5),
        raises(c.layers.sparse_column_with_hash_bucket, "word", 0),
        raises(c.layers.real_valued_column, "x", 2, [1.0]),
    ]

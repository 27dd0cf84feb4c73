"""tf.contrib.slim's training, evaluation, data and nets."""

import numpy as np
import tensorflow as tf
from contrib_layers import digest
from probing import before, initialize, probe, run, tensor, variables


def regression():
    slim = tf.contrib.slim
    hidden = slim.linear(
        tensor(4, 3), 2, weights_initializer=slim.xavier_initializer(seed=1), normalizer_fn=slim.batch_norm
    )
    return slim.losses.mean_squared_error(hidden, tensor(4, 2, seed=1))


@probe("0.12", "1.0", "1.15")
def create_train_op():
    step = tf.contrib.slim.get_or_create_global_step()
    train = tf.contrib.slim.learning.create_train_op(
        regression(), tf.train.MomentumOptimizer(0.5, 0.9), None, clip_gradient_norm=0.1,
        gradient_multipliers={"fully_connected/weights": 0.5},
    )  # fmt: skip
    initialize()
    return [run(train) for _ in range(3)], step, variables()


@probe("0.12", "1.15")
def train_then_evaluate():
    slim = tf.contrib.slim
    with tf.Graph().as_default():
        train = slim.learning.create_train_op(regression(), tf.train.GradientDescentOptimizer(0.5))
        last_loss = slim.learning.train(train, "log", number_of_steps=3)
    results = [last_loss, tf.contrib.framework.list_variables("log")]
    for once in (True, False):
        with tf.Graph().as_default():
            slim.get_or_create_global_step()
            mean, update = slim.metrics.streaming_mean(regression())
            tf.summary.scalar("loss", mean)
            options = {"num_evals": 2, "eval_op": update, "final_op": mean}
            if once:
                results.append(slim.evaluation.evaluate_once("", tf.train.latest_checkpoint("log"), "eval", **options))
            else:
                results.append(
                    slim.evaluation.evaluation_loop("", "log", "eval", max_number_of_evaluations=1, **options)
                )
    return results


@probe("0.12")
def evaluation_in_session():
    counter = tf.Variable(5)
    initialize(pin=False)
    return tf.contrib.slim.evaluation.evaluation(
        tf.get_default_session(), 3, counter.assign(1), eval_op=counter.assign_add(2), final_op=counter
    )


@probe("0.12", "1.15")
def data_provider():
    slim, decoders = tf.contrib.slim, tf.contrib.slim.tfexample_decoder
    example = tf.train.Example()
    feature = example.features.feature
    feature["image/encoded"].bytes_list.value.append(run(tf.image.encode_png(tf.fill([2, 1, 3], np.uint8(7)))))
    feature["image/format"].bytes_list.value.append(b"png")
    for index, side in enumerate(["ymin", "xmin", "ymax", "xmax"]):
        feature[side].float_list.value.append(index / 4.0)
    with tf.python_io.TFRecordWriter("data.tfrecord") as writer:
        writer.write(example.SerializeToString())
    features = {
        key: tf.FixedLenFeature([], tf.string) if "/" in key else tf.VarLenFeature(tf.float32) for key in feature
    }
    handlers = {
        "image": decoders.Image(shape=[2, 1, 3]),
        "box": decoders.BoundingBox(prefix=""),
        "top": decoders.Tensor("ymax", shape=[1]),
    }
    dataset = slim.dataset.Dataset(
        "./*.tfrecord", tf.TFRecordReader, decoders.TFExampleDecoder(features, handlers), 1, {}
    )
    provider = slim.dataset_data_provider.DatasetDataProvider(dataset, 2, shuffle=False)
    image, box, top = provider.get(["image", "box", "top"])
    queue = slim.prefetch_queue.prefetch_queue([image, tf.reshape(box, [4]), tf.reshape(top, [])])
    item = queue.dequeue()
    with slim.queues.QueueRunners(tf.get_default_session()):
        return run(item)


def small_resnet(net, **options):
    from tensorflow.contrib.slim.python.slim.nets import resnet_utils

    def units(stride):
        if before("1.2"):
            return [(4, 2, stride)]
        return [{"depth": 4, "depth_bottleneck": 2, "stride": stride}]

    blocks = [resnet_utils.Block("block%d" % stride, net.bottleneck, units(stride)) for stride in (2, 1)]
    build = getattr(net, "resnet_v1", None) or net.resnet_v2
    return build(tensor(2, 4, 4, 3), blocks, 3, include_root_block=False, scope="net", **options)


@probe("0.12", "1.3", "1.14", cases={"v1": "resnet_v1", "v2": "resnet_v2"})
def resnet_in_testing(name):
    import tensorflow.contrib.slim.nets as nets

    net, testing = getattr(nets, name), {"is_training": False}
    with tf.contrib.slim.arg_scope(net.resnet_arg_scope(**(testing if before("1.4") else {}))):
        logits, end_points = small_resnet(net, **({} if before("1.4") else testing))
    initialize()
    ends = run([logits, end_points["net/block2"], end_points["net/block1/unit_1/bottleneck_%s/conv1" % name[-2:]]])
    return list(map(digest, ends)), len(variables()), tf.contrib.slim.losses.get_total_loss()


NETS = {
    "alexnet": lambda nets: nets.alexnet.alexnet_v2(tf.zeros([1, 224, 224, 3])),
    "overfeat": lambda nets: nets.overfeat.overfeat(tf.zeros([1, 231, 231, 3])),
    "vgg": lambda nets: nets.vgg.vgg_a(tf.zeros([1, 224, 224, 3]), 5),
    "inception_v1": lambda nets: nets.inception.inception_v1_base(tf.zeros([1, 32, 32, 3]), "Mixed_3b"),
    "inception_v2": lambda nets: nets.inception.inception_v2_base(tf.zeros([1, 32, 32, 3]), "Conv2d_2c_3x3"),
}


@probe("1.4", cases=NETS)
def architecture(build):
    import tensorflow.contrib.slim.nets as nets

    output, end_points = build(nets)
    size = tf.contrib.slim.model_analyzer.analyze_vars(tf.global_variables())
    return output.get_shape().as_list(), sorted(end_points), variables()[-1], size if np.isscalar(size) else size[0]


@probe("1.1", "1.3")
def resnet_positional_arguments():
    from tensorflow.contrib.slim.python.slim.nets import resnet_utils, resnet_v2

    flags = [False] if before("1.2") else [True, False]  # is_training, then global_pool
    with tf.contrib.slim.arg_scope(resnet_utils.resnet_arg_scope(False, 0.5)):
        output, _ = resnet_v2.resnet_v2(tf.zeros([1, 8, 8, 3]), [], 2, *flags)
    return output.get_shape().as_list(), variables(), len(tf.get_collection(tf.GraphKeys.UPDATE_OPS))


@probe("1.3", "1.5", "1.14")
def inception_v3_scope():
    from tensorflow.contrib.slim.nets import inception

    with tf.contrib.slim.arg_scope(inception.inception_v3_arg_scope(0.1)):
        inception.inception_v3_base(tensor(1, 5, 5, 3), "Conv2d_1a_3x3")
    initialize(pin=False)
    kinds = {operation.type for operation in tf.get_default_graph().get_operations()}
    is_narrow = np.abs(run(tf.global_variables()[0])).max() <= 0.2
    return variables(), any("Fused" in kind for kind in kinds), is_narrow


@probe("1.15")
def more_readers_and_decoders():
    slim, decoders = tf.contrib.slim, tf.contrib.slim.tfexample_decoder
    example = tf.train.Example()
    example.features.feature["at"].int64_list.value.extend([0, 2])
    example.features.feature["word"].bytes_list.value.extend([b"b", b"a"])
    with tf.python_io.TFRecordWriter("data.tfrecord") as writer:
        writer.write(example.SerializeToString())
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1, 2]), 0)
    features = {"at": tf.VarLenFeature(tf.int64), "word": tf.VarLenFeature(tf.string), "no": tf.VarLenFeature(tf.int64)}
    handlers = {
        "id": decoders.LookupTensor("word", table, default_value=""),
        "sparse": decoders.SparseTensor("at", "word", shape=[3]),
        "backup": decoders.BackupHandler(decoders.Tensor("no"), decoders.Tensor("at")),
        "doubled": decoders.ItemHandlerCallback(["at"], lambda tensors: 2 * tensors["at"].values),
    }
    _, record = slim.parallel_reader.single_pass_read("data.tfrecord", tf.TFRecordReader)
    items = decoders.TFExampleDecoder(features, handlers).decode(record, sorted(handlers))
    run([tf.tables_initializer(), tf.local_variables_initializer()])
    with slim.queues.QueueRunners(tf.get_default_session()):
        return run(items)


@probe("1.4", "1.15")
def summary_tags():
    slim, loss = tf.contrib.slim, regression()
    slim.summaries.add_scalar_summaries([loss], "losses")
    slim.summaries.add_histogram_summaries(tf.trainable_variables())
    slim.summaries.add_image_summary(tensor(1, 2, 2, 1), "picture")
    slim.summaries.add_zero_fraction_summary(tensor(2), "zeros")
    gradients = tf.train.GradientDescentOptimizer(1).compute_gradients(loss)
    slim.learning.add_gradients_summaries(gradients)
    initialize()
    return [value.tag for value in tf.Summary.FromString(run(tf.summary.merge_all())).value]

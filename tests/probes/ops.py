# ruff: noqa: E501
"""Functions on every release: their names, argument orders, defaults and numbers."""

import numpy as np
import tensorflow as tf
from probing import JPEG, array, before, expressions, probe, run, tensor, unless  # noqa: F401

T, C = tensor, tf.constant


def ints(*values):
    return tf.constant(values, tf.int32)


def ramp(*shape):
    return tf.constant(np.arange(np.prod(shape), dtype=np.float32).reshape(shape))


def pixels(height=6, width=5, channels=3):
    return tf.constant(np.random.RandomState(0).randint(0, 256, (height, width, channels)).astype(np.uint8))


def sparse(dtype=np.float32):
    return tf.SparseTensor([[0, 0], [0, 1], [1, 0]], np.array([1, 0, 1], dtype), [2, 3])


def named(output):
    return output.name, output


def gradient(function, *shape):
    x = tensor(*shape)
    return tf.convert_to_tensor(tf.gradients(function(x), x)[0])


def event(summary):
    return [
        (value.tag, value.WhichOneof("value"), value.simple_value)
        for value in tf.Summary.FromString(run(summary)).value
    ]


RENAMED = """
[tf.mul(T(2), 2), tf.sub(T(2), 1), tf.neg(T(2)), tf.complex_abs(tf.complex(3.0, 4.0))]
[tf.mul(x=T(2), y=2).name, tf.sub(T(2), 1).name, tf.neg(T(2)).name, tf.pack([1, 2]).name, tf.unpack([1, 2])[0].name]
[tf.pack([T(2), T(2, seed=1)], 1), tf.unpack(T(2, 3), 3, 1), tf.unpack(value=T(2), num=2)]
[named(tf.select(T(2, 2) > 0.2, T(2, 2), -T(2, 2))), tf.select(condition=[True, False], t=T(2, 2), e=-T(2, 2))]
[named(tf.batch_matmul(T(2, 2, 3), T(2, 2, 3), False, True)), tf.batch_matmul(x=T(2, 3, 2), y=T(2, 3, 1), adj_x=True)]
[tf.concat_v2([T(2), T(1)], 0), tf.split_v(T(2, 3), [1, 2], split_dim=1)]
[tf.reverse(ramp(2, 3), [False, True]), tf.reverse(ramp(2, 3), dims=C([True, True])), tf.reverse(ramp(2), [False])]
[tf.reverse(ramp(2, 3), [0]), tf.reverse(ramp(2, 3), axis=[1, 0])]
tf.reverse(ramp(2, 3), tf.placeholder_with_default([False, True], [2]))
[tf.SparseTensor([[0]], [1], shape=[2]).shape, tf.SparseTensorValue([[0]], [1], shape=[2]).shape, run(sparse()).shape]
sparse().get_shape().as_list()
tf.sparse_split(1, 2, sparse())
tf.sparse_split(sp_input=sparse(), num_split=2, axis=1)
[tf.TensorArray(tf.float32, 2).unpack(T(2, 2)).pack(), tf.TensorArray(tf.float32, 1, None, None, None, None, None, True, "a").write(0, 1.0).read(0)]
[tf.zeros_initializer([2]), tf.ones_initializer(tf.int32)([2]), tf.zeros_initializer(shape=(1, 2), dtype=tf.int64)]
[tf.get_variable("a", [2], initializer=tf.zeros_initializer, trainable=False), tf.get_variable("b", [2], initializer=tf.ones_initializer(), trainable=False)]
[tf.get_variable("a", initializer=tf.zeros_initializer([2]), trainable=False)]
tf.get_variable("b", [2], initializer=tf.ones_initializer, trainable=False)
[tf.zeros_initializer()([2]), tf.ones_initializer(tf.int32)([2]), tf.zeros_initializer(dtype=tf.int64)([1])]
[tf.convert_to_tensor(1, None, "a", False, tf.int64).dtype.name, tf.convert_to_tensor(tf.Variable(1), as_ref=True).dtype.name, tf.convert_to_tensor_or_indexed_slices(tf.Variable(1), as_ref=True).dtype.name]
tf.RegisterShape("Unused")(abs)(-1)
[tf.contrib.data.Dataset.range(1).output_types.name, __import__("tensorflow.python.ops.gen_nn_ops", fromlist=["x"])._relu_grad(T(2), T(2, seed=1))]
tf.graph_util.set_cpu0("/job:a/gpu:1")
[event(tf.scalar_summary(["a b", "c"], [1.0, 2.0])), event(tf.histogram_summary("h", T(3))), event(tf.image_summary("i", T(3, 2, 2, 1), 2)), event(tf.audio_summary("a", T(1, 4), 8000.0)), event(tf.merge_all_summaries())]
[event(tf.merge_summary([tf.scalar_summary("a", 1, ["mine"])])), tf.merge_all_summaries(), tf.merge_all_summaries("mine").name]
[event(tf.contrib.deprecated.scalar_summary("a b", 1.0)), event(tf.contrib.deprecated.histogram_summary("h", T(3))), event(tf.contrib.deprecated.image_summary("i", T(1, 2, 2, 1))), event(tf.contrib.deprecated.audio_summary("a", T(1, 4), 8000.0)), event(tf.contrib.deprecated.merge_summary([tf.contrib.deprecated.merge_all_summaries()]))]
[tf.train.SummaryWriter("logs", tf.get_default_graph()).close(), tf.train.SummaryWriterCache.get("logs").close(), len(tf.gfile.ListDirectory("logs")) > 0]
[tf.nn.bias_add_v1(T(2, 2), T(2)), tf.nn.xw_plus_b_v1(T(1, 2), T(2, 2), T(2)), tf.nn.bias_add_grad(T(2, 2))]
[tf.nn.avg_pool3d_grad([1, 2, 2, 2, 1], T(1, 1, 1, 1, 1), [1, 2, 2, 2, 1], [1] * 5, "VALID", "a"), tf.nn.max_pool3d_grad(T(1, 2, 1, 1, 1), tf.reduce_max(T(1, 2, 1, 1, 1), 1, True), T(1, 1, 1, 1, 1), [1, 2, 1, 1, 1], [1] * 5, "VALID", "b")]
[tf.nn.conv3d_backprop_input_v2([1, 2, 2, 2, 1], T(2, 2, 2, 1, 1), T(1, 1, 1, 1, 1), [1] * 5, "VALID", "b")]
tf.nn.conv3d_backprop_filter_v2(T(1, 2, 2, 2, 1), [2, 2, 2, 1, 1], T(1, 1, 1, 1, 1), [1] * 5, "VALID", "a")
[f(T(1, 3, 3, 1), T(2, 2, 1), T(1, 2, 2, 1), [1] * 4, [1] * 4, "VALID") for f in (tf.nn.dilation2d_backprop_filter, tf.nn.dilation2d_backprop_input)]
list(tf.nn.fused_batch_norm_grad(T(2, 2, 1, 2), T(2, 2, 1, 2, seed=1), T(2), tf.reduce_mean(T(2, 2, 1, 2, seed=1), [0, 1, 2]), tf.nn.moments(T(2, 2, 1, 2, seed=1), [0, 1, 2])[1]))[1:3]
[tf.nn.fused_pad_conv2d(T(1, 2, 2, 1), [[0, 0], [1, 1], [0, 0], [0, 0]], T(2, 2, 1, 1), "REFLECT", [1] * 4, "VALID"), tf.nn.fused_resize_and_pad_conv2d(T(1, 2, 2, 1), [3, 3], [[0, 0]] * 4, T(2, 2, 1, 1), "REFLECT", [1] * 4, "VALID")]
[list(f(*tf.quantize_v2(T(3) * 9, -9.0, 9.0, tf.quint8, "MIN_FIRST")))[1:] for f in (tf.nn.quantized_relu, tf.nn.quantized_relu6)]
[op.type for op in (tf.nn.quantized_bias_add(*([tf.placeholder(tf.quint8)] * 2 + [0.0, 1.0] * 2 + [tf.qint32]))[0].op, tf.nn.quantized_batch_norm_with_global_normalization(*([tf.placeholder(tf.quint8), 0.0, 1.0] * 5 + [tf.qint32, 0.1, True]))[0].op)]
[tf.resources.register_resource(C(1), tf.no_op(), C(True)), len(tf.resources.shared_resources()), tf.resources.local_resources(), run(tf.resources.initialize_resources(tf.resources.shared_resources())), tf.resources.report_uninitialized_resources()]
[name for name in tf.config.experimental_list_devices() if "/device:CPU" in name]
tf.layers.Input((3,)).get_shape().as_list()
"""

SIGNATURES = """
[tf.case([(C(True), lambda: [C(1)])], lambda: [C(2)], False, "a"), tf.cond(C(True), lambda: [C(1)], lambda: [C(2)], "b")]
[tf.cond(C(False), fn1=lambda: C(1), fn2=lambda: C(2)), tf.scan(lambda a, b: a + b, T(3), None, 10, True, False, True, "s")]
[named(tf.arg_max(T(2, 3), 1, "a")), named(tf.arg_min(T(2, 3), 1, "b")), named(tf.decode_csv("1", [[0]], ",", "c")[0])]
[tf.count_nonzero(ints(0, 1), 0, True), tf.reduce_sum(T(2, 2), 0, True), tf.reduce_max(T(2, 2), keep_dims=True), tf.reduce_mean(T(2, 2), reduction_indices=[1]), tf.reduce_logsumexp(T(2, 2), 1, True), tf.reduce_all([[True, False]], 1, True)]
[tf.reduce_join([["a", "b"]], 1), tf.reduce_join([["a", "b"]], reduction_indices=1, separator="-"), tf.string_split(["a,b"], ","), tf.string_split(["a b"], delimiter="")]
[tf.decode_raw(bytes="abcd", out_type=tf.int16), tf.as_string([1.5]), tf.string_to_number(["2.5"]), tf.encode_base64(["a"])]
[named(tf.nn.conv2d(T(1, 3, 3, 1), T(2, 2, 1, 1), [1] * 4, "VALID", None, None, "c")), named(tf.nn.depthwise_conv2d(T(1, 3, 3, 2), T(2, 2, 2, 1), [1] * 4, "VALID", "d"))]
[named(tf.nn.conv3d(T(1, 2, 2, 2, 1), T(2, 2, 2, 1, 1), [1] * 5, "VALID", "c")), named(tf.nn.max_pool3d(T(1, 2, 2, 2, 1), [1, 2, 2, 2, 1], [1] * 5, "VALID", "m")), named(tf.nn.separable_conv2d(T(1, 3, 3, 1), T(2, 2, 1, 1), T(1, 1, 1, 2), [1] * 4, "VALID", "s"))]
[named(tf.matmul(T(1, 2), T(2, 1), False, False, False, False, False, False, "m")), named(tf.nn.top_k(T(3), 2, True, "k")[0]), named(tf.scatter_nd([[1]], [1.0], [2], "s"))]
[tf.nn.softmax(T(2, 2), 0), tf.nn.softmax(T(2, 2), dim=0), tf.nn.log_softmax(T(2, 2), dim=0), tf.nn.l2_normalize(T(2, 2), dim=1), tf.nn.l2_normalize(T(2, 2), 0, 0.5)]
[tf.reverse_sequence(ramp(2, 3), C([2, 3], tf.int64), 1, 0), tf.reverse_sequence(ramp(2, 3), C([2, 3], tf.int64), seq_dim=1), tf.sparse_concat(0, [sparse(), sparse()]), tf.sparse_reduce_sum(sparse(), 1, True), tf.sparse_add(sparse(), sparse(), 0.5)]
named(tf.image.non_max_suppression([[0.0, 0, 1, 1], [0, 0, 1, 0.9]], [0.1, 0.2], 2, 0.5, "n"))[1]
[tf.fake_quant_with_min_max_args(T(3), -0.5, 0.5, "q"), tf.fake_quant_with_min_max_vars(T(3), -0.5, 0.5, "v")]
[tf.nn.softmax_cross_entropy_with_logits(T(2, 3), tf.one_hot([0, 2], 3)), tf.nn.sparse_softmax_cross_entropy_with_logits(T(2, 3), [0, 2], "s"), tf.nn.sigmoid_cross_entropy_with_logits(T(2), [0.0, 1.0]), tf.nn.sigmoid_cross_entropy_with_logits(T(2), targets=[0.0, 1.0])]
[tf.nn.softmax_cross_entropy_with_logits(None, tf.one_hot([0, 2], 3), T(2, 3)), tf.nn.sigmoid_cross_entropy_with_logits(None, [0.0, 1.0], T(2)), tf.nn.sparse_softmax_cross_entropy_with_logits(_sentinel=None, labels=[0, 2], logits=T(2, 3))]
tf.nn.softmax_cross_entropy_with_logits_v2(None, tf.one_hot([0, 2], 3), T(2, 3))
[tf.nn.weighted_cross_entropy_with_logits(T(2), C([0.0, 1.0]), 2.0), tf.nn.weighted_cross_entropy_with_logits(logits=T(2), targets=C([0.0, 1.0]), pos_weight=2.0), tf.nn.log_poisson_loss(T(2), C([0.0, 3.0]))]
[f(T(5, 2), T(5), T(2, 2), C([[0], [3]], tf.int64), 2, 5, sampled_values=(C([1, 3], tf.int64), tf.fill([2, 1], 0.4), tf.fill([2], 0.4))) for f in (tf.nn.nce_loss, tf.nn.sampled_softmax_loss)]
[f(T(5, 2), T(5), C([[0], [3]], tf.int64), T(2, 2), 2, 5, sampled_values=(C([1, 3], tf.int64), tf.fill([2, 1], 0.4), tf.fill([2], 0.4))) for f in (tf.nn.nce_loss, tf.nn.sampled_softmax_loss)]
tf.nn.ctc_loss(T(2, 4, 3), sparse(np.int32), [4, 3], False, True, False)
tf.nn.ctc_loss(sparse(np.int32), T(4, 2, 3), [4, 3], False, True, True)
unless("1.1", "1.15") and [tf.train.ExponentialMovingAverage(0.9, None, "name").average_name(tf.Variable(1.0)), tf.get_variable("v", [1], None, None, None, True, None, None, None, True, lambda getter, *a, **k: C(7))]
unless("1.1", "1.2") and [isinstance(tf.get_variable(str(flag), [1], use_resource=flag), tf.Variable) for flag in (False, True)]
tf.get_variable_scope().get_variable(__import__("tensorflow.python.ops.variable_scope", fromlist=["x"])._get_default_variable_store(), "v", [1]).name
[tf.get_local_variable("v", [1]).name, len(tf.trainable_variables()), len(tf.local_variables())]
tf.errors.UnknownError(None, None, "message", 2).error_code
tf.FixedLengthRecordReader(1, None, None, "reader").reader_ref.op.name
"""

ARITHMETIC = """
[tf.div(ints(7, -7), 2), ints(7, -7) // 2, -7 // ints(2, -2), tf.floordiv(ints(7, -7), 2), tf.Variable([7, -7], False) // 2, T(2) * -9 // 2]
[tf.mod(ints(7, -7), 3), ints(7, -7) % 3, -7 % ints(3, -3), tf.mod(C([7.0, -7.0]), 3.0), tf.Variable([7, -7], False) % 3, C([7.0, -7.0]) % 3]
[ints(7, -7).__div__(2), ints(2).__rdiv__(-7), ints(7, -7).__truediv__(2), tf.truediv(ints(7), 2), tf.divide(ints(7, -7), 2), tf.floor_div(ints(7, -7), 2)]
gradient(lambda x: tf.div(x, 2.0) + tf.div(1.0, x), 2)
[tf.round([0.5, 1.5, 2.5, -0.5, -1.5]), tf.round(ints(1)), tf.rint([0.5, 1.5]), tf.sign([-2.0, 0.0]), tf.cast([-1.7, 1.7], tf.int32)]
[tf.pow(ints(2, 3), 2), tf.pow(T(2), 2), tf.reduce_mean(ints(1, 2, -7)), tf.range(1.0, 2.0, 0.25), tf.linspace(0.0, 1.0, 3), tf.cumsum(ints(1, 2), 0, True, True)]
[tf.range(3).dtype.name, tf.range(C(3, tf.int64)).dtype.name, tf.shape(T(2)).dtype.name, tf.argmax(T(2), 0).dtype.name, tf.one_hot([1], 2).dtype.name, tf.count_nonzero(T(2)).dtype.name]
[tf.argmax(C([[1, 3, 3], [2, 2, 0]]), 1), tf.argmin(C([1.0, 0.0, 0.0]), 0), tf.nn.top_k(C([1.0, 3.0, 3.0, 3.0]), 2)[1], tf.nn.in_top_k([[1.0, 1.0, 1.0]], [2], 1)]
[tf.clip_by_norm(T(3), 0.1), tf.clip_by_average_norm(T(3), 0.1), tf.clip_by_global_norm([T(3), T(2)], 0.1), tf.clip_by_value(T(3), 0.15, 0.3), tf.clip_by_norm(tf.zeros([2]), 1.0)]
[gradient(lambda x: tf.clip_by_value(x, 0.15, 0.3), 3), gradient(lambda x: tf.maximum(x, x), 2), gradient(tf.abs, 2), gradient(lambda x: tf.reduce_max(x * 0), 2), gradient(lambda x: tf.reduce_prod(x), 3), gradient(lambda x: tf.nn.relu6(x * 20), 3)]
[tf.nn.moments(T(3, 2), [0]), tf.nn.moments(T(3, 2), [0], None, None, True), gradient(lambda x: tf.nn.moments(x, [0])[1], 3, 2), tf.nn.zero_fraction([0.0, 1.0])]
[tf.nn.weighted_moments(T(3, 2), [0], T(3, 2) + 2), tf.nn.sufficient_statistics(T(3, 2), [0])[:3], tf.nn.batch_normalization(T(2, 2), 0.1, 2.0, 0.3, 0.5, 0.01)]
list(tf.nn.fused_batch_norm(T(2, 2, 1, 2), T(2), T(2, seed=1)))
tf.nn.fused_batch_norm(T(2, 2, 1, 2) / 1000, T(2), T(2) * 0, epsilon=1e-5)[0]
tf.nn.fused_batch_norm(T(2, 2, 1, 2) / 1000, T(2), T(2) * 0, epsilon=1e-7)[0]
[tf.nn.lrn(T(1, 1, 1, 4), 1), tf.nn.elu(T(2, seed=1)), tf.nn.softplus(T(2) * 50), tf.nn.softsign(T(2)), tf.nn.crelu(T(1, 2, seed=1)), tf.nn.l2_loss(T(2))]
[tf.nn.avg_pool(T(1, 3, 3, 1), [1, 2, 2, 1], [1, 2, 2, 1], "SAME"), tf.nn.max_pool(T(1, 3, 3, 1), [1, 2, 2, 1], [1, 2, 2, 1], "SAME"), tf.nn.conv2d(T(1, 4, 4, 1), T(1, 1, 1, 1), [1, 2, 2, 1], "SAME"), tf.nn.conv2d(T(1, 5, 5, 1), T(1, 1, 1, 1), [1, 3, 3, 1], "SAME")]
[tf.nn.conv2d_transpose(T(1, 2, 2, 1), T(3, 3, 1, 1), [1, 4, 4, 1], [1, 2, 2, 1]), tf.nn.atrous_conv2d(T(1, 4, 4, 1), T(2, 2, 1, 1), 2, "SAME"), tf.nn.conv1d(T(1, 4, 1), T(2, 1, 1), 2, "SAME")]
list(tf.nn.max_pool_with_argmax(T(1, 2, 2, 1), [1, 2, 2, 1], [1, 2, 2, 1], "SAME"))
[tf.nn.embedding_lookup([T(3, 1), T(2, 1, seed=1)], [0, 1, 4]), tf.nn.embedding_lookup(T(3, 2), [0, 1], max_norm=0.1), tf.nn.embedding_lookup_sparse(T(3, 2), sparse(np.int64), None)]
tf.nn.embedding_lookup(T(3, 2), [[0, 1], [2, 2]], max_norm=0.3)
[tf.nn.ctc_greedy_decoder(T(4, 2, 3), [4, 3]), tf.nn.ctc_beam_search_decoder(T(4, 2, 3), [4, 3], 3)[0], tf.edit_distance(sparse(np.int64), sparse(np.int64))]
tf.nn.ctc_beam_search_decoder(T(4, 2, 3), [4, 3])[1]
[tf.histogram_fixed_width(T(9), [-1.0, 1.0], 4), tf.unique([1, 2, 1])[1], tf.setdiff1d([1, 2], [2])[0], tf.sequence_mask([1, 2], 3), tf.boolean_mask(T(2), np.array([True, False])), tf.meshgrid([1, 2], [3])]
[tf.segment_mean(T(3), [0, 0, 2]), tf.segment_max(T(3), [0, 0, 1]), tf.unsorted_segment_sum(T(3), [1, 0, 1], 3), tf.dynamic_stitch([[1], [0]], [[1.0], [2.0]]), tf.sparse_to_dense([[0, 1]], [1, 2], 3)]
[tf.matrix_inverse(T(2, 2)), tf.matrix_determinant(T(2, 2)), tf.svd(T(2, 2))[0], tf.self_adjoint_eig([[2.0, 1], [1, 3]])[0], tf.trace(T(2, 2)), tf.einsum("ij,jk->ik", T(1, 2), T(2, 1)), tf.lbeta([1.0, 2.0]), tf.matrix_solve_ls(T(3, 2), T(3, 1), 0.1)]
[tf.norm(T(2, 2)), tf.norm(T(2, 2), 1, 1, True), tf.tensordot(T(2, 2), T(2, 2), 1)]
[tf.string_to_hash_bucket(["a", "b"], 99), tf.string_to_hash_bucket_fast(["a", "b"], 99), tf.string_split(["a  b"]).values, tf.substr("hello", 1, 9), tf.decode_csv('"a,b",', [[""], [2]])]
[tf.pad(T(2), [[1, 1]], "REFLECT"), tf.squeeze(T(1, 2), squeeze_dims=[0]), tf.expand_dims(T(1), dim=1), tf.argmax(T(2, 2), dimension=1), tf.gather(T(3), [[1]], True), tf.tile(T(1), [2]), tf.eye(2, 3), tf.strided_slice(ramp(5), [4], [0], [-2])]
[tf.where([True, False], T(2, 2), -T(2, 2)), tf.where([[True, False]]), tf.zeros_like(T(2), tf.int32), tf.fill([1], 2), C([1, 2], shape=[2, 2]), C(1.0, shape=[2]), tf.zeros(2), tf.reshape(T(1), [])]
[tf.map_fn(lambda x: x * 2, T(2)), tf.foldl(lambda a, b: a - b, T(3)), tf.while_loop(lambda i: i < 3, lambda i: i + 1, [0]), tf.py_func(lambda x: x + 1, [T(2)], [tf.float32]), tf.tuple([T(1)])]
[tf.placeholder_with_default(T(2), [None]), tf.ones([T(2).get_shape()[0], 1]), int(T(2, 3).get_shape()[1] * 2), str(T(2).get_shape()), tf.reshape(T(2, 2), [T(4).get_shape()[0].value, -1])]
[tf.ones([2.0, 1]), tf.reshape(T(2), np.array([2, 1]))]
[tf.confusion_matrix([0, 1, 1], [1, 1, 0], 3), tf.bincount([1, 1, 3])]
"""

IMAGES = """
[tf.image.resize_nearest_neighbor(ramp(1, 1, 7, 1), [1, 9], True), tf.image.resize_nearest_neighbor(ramp(1, 5, 2, 1), [3, 5]), tf.image.resize_images(ramp(4, 3, 1), [6, 2], 1, True)]
gradient(lambda x: tf.image.resize_nearest_neighbor(x, [6, 9], True) * ramp(1, 6, 9, 1), 1, 4, 7, 1)
[tf.image.resize_bilinear(ramp(1, 3, 2, 1), [2, 3], align) for align in (False, True)]
[tf.image.resize_bicubic(ramp(1, 3, 4, 1), [4, 3], align) for align in (False, True)]
[tf.image.resize_area(ramp(1, 3, 4, 1), [2, 3], align) for align in (False, True)]
[tf.image.resize_images(pixels(), size, method).dtype.name for size in ([6, 5], [2, 2]) for method in (0, 1)]
[run(tf.image.central_crop(tf.zeros([size, size + 7, 1]), fraction)).shape for size in (10, 100, 299) for fraction in (0.3, 0.5, 0.7, 0.875, 1.0)]
tf.image.central_crop(ramp(7, 9, 1), 0.6)
[tf.image.resize_image_with_crop_or_pad(ramp(3, 4, 1), 4, 1), tf.image.pad_to_bounding_box(ramp(1, 1, 1), 1, 0, 2, 2), tf.image.rot90(ramp(2, 2, 1)), tf.image.flip_left_right(ramp(1, 2, 1)), tf.image.transpose_image(ramp(1, 2, 1))]
[tf.image.per_image_standardization(pixels(2, 2, 1)), tf.image.per_image_standardization(tf.ones([2, 2, 1])), tf.image.per_image_standardization(T(2, 2, 1))]
[tf.image.convert_image_dtype(C([0.0, 0.3, 0.5, 0.999, 1.0]), tf.uint8), tf.image.convert_image_dtype(pixels(1, 1), tf.float32), tf.image.convert_image_dtype(pixels(1, 1), tf.uint16), tf.image.rgb_to_grayscale(pixels(2, 2))]
[tf.image.adjust_brightness(pixels(2, 1), 0.2), tf.image.adjust_brightness(T(1, 1, 3), 0.9), tf.image.adjust_contrast(pixels(2, 1), 1.5), tf.image.adjust_contrast(T(2, 1, 3) * 300, 1.5)]
[tf.image.adjust_hue(tf.abs(T(2, 1, 3)), 0.2), tf.image.adjust_saturation(tf.abs(T(2, 1, 3)), 1.5), tf.image.rgb_to_hsv(tf.abs(T(2, 1, 3)))]
tf.image.adjust_gamma(tf.abs(T(2, 1, 3)), 2, 1)
tf.image.adjust_gamma(pixels(2, 1), 2)
tf.image.decode_png(tf.image.encode_png(pixels(2, 2)), 1)
tf.image.decode_jpeg(JPEG)
[tf.image.crop_and_resize(ramp(1, 3, 3, 1), [[0.1, 0.2, 1.2, 0.9]], [0], [2, 2]), tf.extract_image_patches(ramp(1, 3, 3, 1), [1, 2, 2, 1], [1, 2, 2, 1], [1] * 4, "SAME")]
[tf.image.extract_glimpse(ramp(1, 6, 6, 1), [2, 2], [[0.1, -0.2]]), tf.image.extract_glimpse(ramp(1, 6, 6, 1), [2, 2], [[2.0, 3.0]], False, False)]
[tf.image.total_variation(T(2, 2, 1)), tf.image.decode_image(tf.image.encode_png(pixels(1, 1)), 3, "name")]
"""

SEEDED = """
[tf.random_normal([3], seed=1), tf.random_uniform([3], seed=2), tf.truncated_normal([3], seed=3), tf.random_uniform([3], 0, 9, tf.int32, 4), tf.random_uniform([2], seed=0)]
[tf.random_shuffle(tf.range(5), 1), tf.random_crop(ramp(5, 5), [2, 2], 2), tf.random_gamma([2], 2.0, seed=3)]
[tf.multinomial(T(2, 3), 5, 1)] * 2
unless("1.1", "1.3") and tf.random_poisson(3.0, [5], seed=1)
[tf.set_random_seed(3), tf.random_normal([2], seed=1)]
[tf.nn.dropout(T(6), 0.6, seed=1), tf.nn.dropout(T(2, 3), C(0.5), [2, 1], 2), tf.nn.dropout(T(2), 1.0)]
tf.layers.dropout(T(6), 0.4, seed=1, training=True)
run([tuple(tf.nn.log_uniform_candidate_sampler([[1]], 1, 3, True, 20, 1)), tuple(tf.nn.uniform_candidate_sampler([[1]], 1, 3, False, 20, 1))])
[tf.image.random_flip_left_right(ramp(1, 2, 1), seed) for seed in (1, 2, 3, 4)] + [tf.image.random_flip_up_down(ramp(2, 1, 1), seed) for seed in (1, 2, 3, 4)]
[tf.image.random_brightness(T(1, 1, 3), 0.5, 1), tf.image.random_contrast(T(2, 1, 3), 0.5, 1.5, 1), tf.image.random_hue(tf.abs(T(1, 1, 3)), 0.3, 1), tf.image.random_saturation(tf.abs(T(1, 1, 3)), 0.5, 1.5, 1)]
[tf.random_normal_initializer(1, 2, 3)([2]), tf.random_uniform_initializer(-1, 1, 3)([2]), tf.truncated_normal_initializer(1, 2, 3)([2]), tf.constant_initializer([1, 2])([2, 2])]
[tf.uniform_unit_scaling_initializer(1.5, 3)(shape) for shape in ([2], [3, 2], [2, 1, 2, 1])]
[tf.orthogonal_initializer(seed=3)(shape) for shape in ([2, 2], [3, 2], [2, 3], [1, 2, 2, 2])]
tf.orthogonal_initializer(2.0, tf.float64, 3)([2, 2])
[tf.variance_scaling_initializer(seed=3)([3, 2]), tf.variance_scaling_initializer(2.0, "fan_avg", "normal", 3)([3, 2]), tf.variance_scaling_initializer(2.0, "fan_out", "uniform", 3)([3, 2])]
[tf.glorot_normal_initializer(3)([3, 2]), tf.glorot_uniform_initializer(3)([3, 2])]
[tf.initializers.he_normal(3)([3, 2]), tf.initializers.lecun_normal(3)([3, 2])]
[round(float(np.abs(run(tf.get_variable(name, shape).initial_value)).max()), 2) for name, shape in (("a", [300, 200]), ("b", [50000]), ("c", [3, 3, 50, 100]))]
"""

NAMES = """
[tf.nn.dropout(T(2), p).name for p in (0.5, tf.placeholder(tf.float32), 1.0)] + [tf.nn.dropout(T(2), 0.5, name="drop").name]
[x.name + " " + x.op.type for x in (T(1) + 1, 1 + T(1), tf.add(T(1), 1), tf.Variable(1.0) + 1, tf.add(T(1), 1, "sum"), T(1) - 1, T(1) * 2, -T(1), T(1) ** 2, T(1) > 0)]
[x.name for x in (tf.nn.softmax(T(1, 2)), tf.nn.softmax(T(1, 2), name="out"), tf.nn.log_softmax(T(1, 2)), tf.nn.relu(T(1)), tf.sigmoid(T(1)), tf.tanh(T(1)), tf.matmul(T(1, 1), T(1, 1)), tf.nn.bias_add(T(1, 1), T(1)), tf.nn.xw_plus_b(T(1, 1), T(1, 1), T(1), "scores"))]
[x.name for x in (tf.argmax(T(2), 0), tf.reduce_mean(T(2)), tf.reduce_sum(T(2)), tf.cast(T(1), tf.int32), tf.equal(1, 1), tf.reshape(T(2), [-1]), tf.transpose(T(1, 1)), tf.squeeze(T(1)), T(2)[0], tf.nn.l2_normalize(T(2), 0), tf.clip_by_value(T(1), 0, 1), tf.one_hot(0, 2))]
[x.name for x in (tf.nn.conv2d(T(1, 1, 1, 1), T(1, 1, 1, 1), [1] * 4, "SAME"), tf.nn.max_pool(T(1, 1, 1, 1), [1] * 4, [1] * 4, "SAME"), tf.nn.avg_pool(T(1, 1, 1, 1), [1] * 4, [1] * 4, "SAME"), tf.nn.lrn(T(1, 1, 1, 1)), tf.image.resize_bilinear(T(1, 1, 1, 1), [1, 1]))]
[tf.nn.embedding_lookup(T(2, 1), [0], name="embedded"), run("embedded:0")]
[tf.Variable(1, name=name).name for name in ("W", "w", "W", "w_1")]
tf.nn.batch_normalization(T(1), 0.0, 1.0, 0.0, 1.0, 0.1).name
[tf.train.AdamOptimizer().minimize(tf.Variable(1.0) ** 2).name, tf.global_variables_initializer().name, [v.name for v in tf.global_variables()], tf.train.Saver().saver_def.restore_op_name]
[tf.layers.dense(T(1, 2), 1, tf.nn.relu).name, tf.layers.dense(T(1, 2), 1, name="logits").name, tf.layers.conv2d(T(1, 1, 1, 1), 1, 1).name]
"""

expressions("\n".join(part.strip() for part in (RENAMED, SIGNATURES, ARITHMETIC, IMAGES, SEEDED, NAMES)), globals())


@probe("0.12", "1.4")
def negation_of_a_negation():
    x = tf.placeholder(tf.float32, [None])
    negate = tf.neg if before("1.0") else tf.negative
    losses = [-between(-tf.reduce_sum(x)) for between in (tf.reduce_mean, tf.squeeze, lambda v: tf.reshape(v, []))]
    losses.append(negate(tf.reduce_max(negate(tf.reduce_sum(x)))))
    return [(loss.name, run([loss, tf.gradients(loss, x)], {x: [1, 2]})) for loss in losses]

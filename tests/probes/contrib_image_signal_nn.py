"""tf.contrib.image, tf.contrib.signal and tf.contrib.nn."""

import numpy as np
import tensorflow as tf
from probing import array, before, probe, run, tensor


def with_gradients(output, *inputs):
    weights = tf.reshape(tf.cos(tf.cast(tf.range(tf.size(output)), tf.float32)), tf.shape(output))
    return output, tf.gradients(tf.reduce_sum(output * weights), list(inputs))


@probe("1.4", "1.15", cases={"nearest": "NEAREST", "bilinear": "BILINEAR"})
def rotation(interpolation):
    images = tensor(2, 3, 4, 1)
    gray = tf.constant(np.arange(12, dtype=np.uint8).reshape(3, 4) * 20)
    rotated = tf.contrib.image.rotate(images, [0.4, -2.0], interpolation)
    return with_gradients(rotated, images), tf.contrib.image.rotate(gray, 0.3, interpolation)


@probe("1.4", "1.15")
def composed_transforms():
    image = tf.contrib.image
    both = image.compose_transforms(image.angles_to_projective_transforms(0.5, 3, 4), [1, 0, 1.0, 0, 1, 0, 0.1, 0])
    return both, image.transform(tensor(3, 4, 1), both, "BILINEAR")


@probe("1.15")
def translation():
    image = tf.contrib.image
    flat = image.translations_to_projective_transforms([[1, 2], [0.5, 0]])
    matrices = image.flat_transforms_to_matrices(flat)
    moved = image.translate(tensor(3, 3, 1), [1, -1])
    wide = image.transform(tensor(2, 2), flat[1], output_shape=[1, 3])
    return matrices, image.matrices_to_flat_transforms(matrices * 2), moved, moved.get_shape().as_list(), wide


@probe("1.15")
def dense_warp():
    image, flow = tensor(2, 2, 3, 1), tf.constant(np.round(array(2, 2, 3, 2, seed=1) * 4) / 4)
    return with_gradients(tf.contrib.image.dense_image_warp(image, flow), image, flow)


@probe("1.15", cases={str(order): order for order in (1, 2, 3, 4)}, tolerance=2e-3)
def spline(order):
    points = [tf.cast(tensor(1, count, 2, seed=count), tf.float64) for count in (6, 6, 3)]
    return tf.contrib.image.interpolate_spline(points[0], tf.sin(3 * points[1]), points[2], order, 0.01)


@probe("1.15", tolerance=2e-3)
def sparse_warp():
    return tf.contrib.image.sparse_image_warp(tensor(1, 3, 4, 1), [[[1.0, 1.0]]], [[[1.2, 1.5]]], num_boundary_points=2)


@probe("1.15")
def regions_and_matches():
    image, pixels = tf.contrib.image, np.random.RandomState(1).randint(3, size=(2, 4, 4))
    matches = [image.bipartite_match(abs(array(3, 4)), *limits) for limits in ((-1,), (2,), (3, 1))]
    return image.connected_components(pixels), image.connected_components(pixels[0] > 0), matches


@probe("1.15", tolerance=2e-3)
def colors():
    from tensorflow.contrib.image.python.ops import distort_image_ops as colors

    pixels = tf.abs(tensor(1, 2, 3))
    return colors.adjust_hsv_in_yiq(pixels, 0.5, 0.8, 1.2), colors.random_hsv_in_yiq(pixels, 0.3, 0.5, 1.5, seed=2)


@probe("1.4", "1.15")
def stereogram():
    """The dots are random, so this finds the distance at which a near row and a far row repeat."""
    picture = run(tf.contrib.image.single_image_random_dot_stereograms(
        [[0.0], [1.0]], dots_per_inch=20, output_image_shape=[200, 40, 1], output_data_window=[198, 30]
    ))  # fmt: skip
    gaps = range(10, 30)
    periods = [max(gaps, key=lambda gap: np.sum(row[gap:] == row[:-gap])) for row in picture[[5, 25]]]  # noqa: B023
    return picture.shape, str(picture.dtype), periods


@probe("1.4", "1.15", tolerance=1e-3)
def spectrograms():
    signal, wave = tf.contrib.signal, tensor(20)
    spectrum = signal.stft(wave, 8, 4)
    mel = signal.linear_to_mel_weight_matrix(3, 5, 100, 5.0, 45.0)
    cepstrum = signal.mfccs_from_log_mel_spectrograms(tf.log(tf.matmul(tf.abs(spectrum), mel) + 1))
    window = signal.hamming_window if before("1.5") else signal.inverse_stft_window_fn(4)
    frames = signal.frame(wave[:7], 3, 2, pad_end=True)
    back = signal.inverse_stft(spectrum, 8, 4, window_fn=window)
    return (
        mel,
        cepstrum,
        back,
        signal.overlap_and_add(frames, 1),
        signal.hann_window(5),
        signal.hamming_window(4, False),
    )


@probe("1.4", "1.15")
def flipped_losses():
    nn, logits, labels = tf.contrib.nn, tensor(2, 3), tf.abs(tensor(2, 3, seed=1))
    return (
        nn.deprecated_flipped_sigmoid_cross_entropy_with_logits(logits, labels),
        nn.deprecated_flipped_softmax_cross_entropy_with_logits(logits, labels),
        nn.deprecated_flipped_sparse_softmax_cross_entropy_with_logits(logits, [2, 0]),
        nn.alpha_dropout(logits, 0.6, seed=3),
    )


def sampled_problem():
    candidates = [0, 2, 3, 5], [[0.5], [0.2]], [0.1, 0.2, 0.3, 0.4]
    return (tensor(6, 3), tensor(6), tf.constant([[1], [2]], tf.int64), tensor(2, 3, seed=2), 4), candidates


@probe("1.4", "1.15")
def rank_sampled():
    problem, candidates = sampled_problem()
    return tf.contrib.nn.rank_sampled_softmax_loss(*(problem + (2, 6, 1, candidates, 0.5, True, "mod")))


@probe("1.5", "1.15")
def later_nn():
    nn, x, alpha, (problem, candidates) = tf.contrib.nn, tensor(2, 3), tf.constant(0.5), sampled_problem()
    return (
        with_gradients(nn.scaled_softplus(x, alpha, 0.5), x, alpha),
        nn.nth_element(x, 0, True),
        nn.sampled_sparse_softmax_loss(*(problem + (6, candidates))),
        nn.conv1d_transpose(tensor(1, 2, 1), tensor(3, 1, 1), [1, 4, 1], 2),
    )

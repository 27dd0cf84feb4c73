"""Names and parameters that changed their spelling and kept their meaning."""

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime.table import keywords, rename, supply

_RENAMED = {
    "tf.mul": "tf.multiply",
    "tf.sub": "tf.subtract",
    "tf.neg": "tf.negative",
    "tf.complex_abs": "tf.abs",
    "tf.layers.Input": "tf.keras.layers.Input",
    # Gone before 0.12. The release notes date these.
    "tf.inv": "tf.reciprocal",
    "tf.listdiff tf.list_diff": "tf.setdiff1d",
    "tf.image.per_image_whitening": "tf.image.per_image_standardization",
    "tf.batch_fft": "tf.fft",
    "tf.batch_fft2d": "tf.fft2d",
    "tf.batch_fft3d": "tf.fft3d",
    "tf.batch_ifft": "tf.ifft",
    "tf.batch_ifft2d": "tf.ifft2d",
    "tf.batch_ifft3d": "tf.ifft3d",
}
_RENAMED |= {
    f"tf.batch_{name}": f"tf.{name}"
    for name in (
        "cholesky", "cholesky_solve", "matrix_band_part", "matrix_determinant", "matrix_diag", "matrix_diag_part",
        "matrix_inverse", "matrix_set_diag", "matrix_solve", "matrix_solve_ls", "matrix_transpose",
        "matrix_triangular_solve", "self_adjoint_eig", "self_adjoint_eigvals", "svd",
    )
}  # fmt: skip
for _old, _new in _RENAMED.items():
    rename(_old, _new)

# 0.12 exposed these kernels' wrappers in tf.nn.
for _name in (
    "avg_pool3d_grad", "bias_add_grad", "conv3d_backprop_input", "conv3d_backprop_input_v2",
    "dilation2d_backprop_filter", "dilation2d_backprop_input", "fused_batch_norm_grad", "fused_pad_conv2d",
    "fused_resize_and_pad_conv2d", "max_pool3d_grad", "quantized_batch_norm_with_global_normalization",
    "quantized_bias_add", "quantized_relu", "quantized_relu6",
):  # fmt: skip
    supply(
        f"tf.nn.{_name}", f"{core.LOCATOR}gen_nn_ops.{_name}", summary="A kernel's own wrapper.", modern="tf.raw_ops"
    )
supply("tf.nn.bias_add_v1", "tf.nn.bias_add", summary="Renamed.", modern="tf.nn.bias_add")
supply("tf.nn.xw_plus_b_v1", "tf.nn.xw_plus_b", summary="Renamed.", modern="tf.nn.xw_plus_b")
supply("tf.resources", f"{core.LOCATOR}resources", summary="Shared resources.", modern="")

keywords("tf.SparseTensor tf.SparseTensorValue", shape="dense_shape")
keywords("tf.config.experimental.set_virtual_device_configuration", virtual_devices="logical_devices")
keywords("tf.data.experimental.OptionalStructure", value_structure="element_spec")
keywords("tf.data.experimental.SparseTensorStructure", dense_shape="shape")
keywords("tf.data.experimental.DatasetStructure", element_structure="element_spec")
keywords("tf.sparse_concat", concat_dim="axis")
keywords("tf.errors.UnknownError", error_code=None)  # the class has always fixed the code
keywords("tf.logging.set_verbosity", verbosity="v")
keywords("tf.random.experimental.create_rng_state", algorithm="alg")
keywords("tf.resource_loader.readahead_file_path", unused_readahead="readahead")
keywords(
    "tf.nn.rnn_cell.BasicLSTMCell tf.nn.rnn_cell.BasicRNNCell tf.nn.rnn_cell.GRUCell tf.nn.rnn_cell.LSTMCell",
    input_size=None,
)

rename("tf.contrib.util.constant_value", "tf.get_static_value")
rename("tf.contrib.util.make_ndarray", "tf.make_ndarray")
rename("tf.contrib.util.make_tensor_proto", "tf.make_tensor_proto")
supply("tf.contrib.staging.StagingArea", f"{core.LOCATOR}StagingArea", summary="Moved.", modern="tf.data prefetching")

"""tf.contrib.layers. rules/contrib_layers.py holds what changed between versions."""

from tfcompat_legacy.contrib._exports import TF_SLIM, export
from tfcompat_legacy.contrib.layers import feature_column

export(globals(), {
    TF_SLIM + "layers.layers": """
        GDN avg_pool2d avg_pool3d batch_norm bias_add conv2d conv2d_in_plane conv2d_transpose conv3d conv3d_transpose
        convolution convolution1d dense_to_sparse dropout elu flatten fully_connected gdn images_to_sequence
        layer_norm legacy_fully_connected legacy_linear legacy_relu linear max_pool2d max_pool3d maxout
        one_hot_encoding pool relu relu6 repeat scale_gradient separable_conv2d sequence_to_images softmax
        spatial_softmax stack unit_norm""",
    TF_SLIM + "layers.initializers": "variance_scaling_initializer xavier_initializer",
    TF_SLIM + "layers.normalization": "group_norm instance_norm",
    TF_SLIM + "layers.optimizers": "OPTIMIZER_CLS_NAMES OPTIMIZER_SUMMARIES adaptive_clipping_fn optimize_loss",
    TF_SLIM + "layers.regularizers": """
        apply_regularization l1_l2_regularizer l1_regularizer l2_regularizer sum_regularizer""",
    TF_SLIM + "layers.rev_block_lib": "RevBlock recompute_grad rev_block",
    TF_SLIM + "layers.summaries": """
        summarize_activation summarize_activations summarize_biases summarize_collection summarize_tensor
        summarize_tensors summarize_variables summarize_weights""",
    TF_SLIM + "layers.bucketization_op": "bucketize",
    ".embedding_ops": """
        embedding_lookup_sparse_with_distributed_aggregation embedding_lookup_unique safe_embedding_lookup_sparse
        hashed_embedding_lookup hashed_embedding_lookup_sparse scattered_embedding_lookup
        scattered_embedding_lookup_sparse""",
    ".feature_column": " ".join(feature_column.__all__),  # type: ignore[attr-defined]
    ".encoders": "bow_encoder embed_sequence",
    ".sparse_feature_cross_op": "SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY sparse_feature_cross",
    ".target_column": """
        ProblemType binary_svm_target get_default_binary_metrics_for_eval multi_class_target regression_target""",
})  # fmt: skip

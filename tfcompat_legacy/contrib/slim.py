"""tf.contrib.slim's own names. The rest are aliases into contrib.layers and contrib.framework."""

from tfcompat_legacy.contrib._exports import export

export(globals(), {
    "tfcompat_legacy.contrib.framework": "arg_scope_func_key",
    "tfcompat_legacy.contrib.layers": """
        OPTIMIZER_CLS_NAMES OPTIMIZER_SUMMARIES ProblemType SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY adaptive_clipping_fn
        binary_svm_target bucketize embedding_lookup_sparse_with_distributed_aggregation
        get_default_binary_metrics_for_eval pool scattered_embedding_lookup scattered_embedding_lookup_sparse
        sparse_feature_cross""",
})  # fmt: skip

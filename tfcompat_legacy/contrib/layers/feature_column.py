"""The feature columns of tf.contrib.layers."""

from tfcompat_legacy.contrib._exports import export

_HERE = "tfcompat_legacy.contrib.layers."
export(globals(), {
    _HERE + "sparse_columns": """
        crossed_column sparse_column_with_hash_bucket sparse_column_with_integerized_feature sparse_column_with_keys
        sparse_column_with_vocabulary_file weighted_sparse_column""",
    _HERE + "dense_columns": """
        bucketized_column embedding_column hashed_embedding_column one_hot_column real_valued_column
        scattered_embedding_column shared_embedding_columns""",
    _HERE + "feature_column_ops": """
        check_feature_columns create_feature_spec_for_parsing infer_real_valued_columns input_from_feature_columns
        joint_weighted_sum_from_feature_columns make_place_holder_tensors_for_base_features
        parse_feature_columns_from_examples parse_feature_columns_from_sequence_examples
        sequence_input_from_feature_columns transform_features weighted_sum_from_feature_columns""",
})  # fmt: skip

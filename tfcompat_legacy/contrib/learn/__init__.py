"""tf.contrib.learn. rules/contrib_learn.py maps its old inner modules onto these."""

from tfcompat_legacy.contrib._exports import export

export(globals(), {
    ".estimators.estimator": """
        BaseEstimator Estimator Evaluable Trainable infer_real_valued_columns_from_input
        infer_real_valued_columns_from_input_fn""",
    ".estimators.scikit": "NotFittedError SKCompat",
    ".estimators.model_fn": "MetricKey ModeKeys ModelFnOps PredictionKey ProblemType",
    ".estimators.run_config": "ClusterConfig Environment RunConfig TaskType",
    ".estimators.canned": """
        DNNClassifier DNNEstimator DNNLinearCombinedClassifier DNNLinearCombinedEstimator DNNLinearCombinedRegressor
        DNNRegressor LinearClassifier LinearEstimator LinearRegressor LogisticRegressor""",
    ".estimators.head": """
        Head binary_svm_head multi_class_head multi_label_head no_op_train_fn poisson_regression_head
        regression_head""",
    ".estimators.joint_head": "loss_only_head multi_head",
    ".experiment": "Experiment",
    ".graph_actions": "infer run_feeds run_feeds_iter run_n",
    ".learn_io.graph_io": """
        queue_parsed_features read_batch_examples read_batch_features read_batch_record_features
        read_keyed_batch_examples read_keyed_batch_features""",
    ".learn_io.input_functions": "generator_input_fn numpy_input_fn pandas_input_fn",
    ".learn_io.pandas_io": "HAS_DASK HAS_PANDAS extract_pandas_data extract_pandas_labels extract_pandas_matrix",
    ".metric_spec": "MetricSpec",
    ".monitors": "NanLossDuringTrainingError",
    ".serving": """
        ExportStrategy InputFnOps build_default_serving_input_fn build_parsing_serving_input_fn
        make_export_strategy""",
})  # fmt: skip
